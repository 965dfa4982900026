"""Finding the command behind an output entry."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from gamebatch.documents.text import Json, printable, show
from gamebatch.kit import START, Move, Step, step_path
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loop import replay, trace
from gamebatch.tools.golden.compare import entry_label

TWIN_COMMAND = "the same command stands next to it, and the output cannot tell which of them went wrong"


class Origin(NamedTuple):
    game: int
    step: int
    command: Json


class Spot(NamedTuple):
    """A command's place in its input, as a report gives it."""

    line: int
    game: int | None
    step: int | None
    text: str

    def in_file(self, path: str) -> str:
        return f"{printable(path)}:{self.line}: {self.text}"


def spot_of(scenario: AnyScenario, origin: Origin | None) -> Spot | None:
    if origin is None:
        return None
    line = scenario.document.locator.find(step_path(origin.game, origin.step)).line
    text = f"game {origin.game}, command {origin.step}: {show(origin.command, 160)}"
    if has_twin(scenario, origin.game, origin.step):
        text += f"; {TWIN_COMMAND}"
    return Spot(line, origin.game, origin.step, text)


def has_twin(scenario: AnyScenario, game: int, step: int) -> bool:
    """A move that is carried out writes nothing, so an output does not show which of two was refused."""
    actions = scenario.games[game].actions
    near = actions[max(0, step - 1) : step + 2]
    return step != START and isinstance(actions[step], Move) and near.count(actions[step]) > 1


def find_origin(scenario: AnyScenario, index: int, other: Json) -> Origin | None:
    """The command at which our output parts from one that has `other` (or None) as entry `index`."""
    step = blamed_step(steps_up_to_entry(scenario, index), other)
    return step and Origin(step.game, step.number, step.action.to_json() if step.action else None)


def steps_up_to_entry(scenario: AnyScenario, index: int) -> Iterator[Step[Any]]:
    """The silent steps after entry `index - 1`, then the step that writes entry `index`."""
    first_game = written = 0
    for size in map(len, replay(scenario)):
        if written + size >= index:
            break
        written += size
        first_game += 1
    for step in trace(scenario, range(first_game, len(scenario.games))):
        if written == index and (step.number != START or step.entry is not None):
            yield step
        written += step.entry is not None
        if written > index:
            return


def blamed_step(steps: Iterable[Step[Any]], other: Json) -> Step[Any] | None:
    """The last step that could have written `other`, or else the one that wrote our entry."""
    writer = last = None
    for last in steps:
        if _could_write(last, other):
            writer = last
    return writer or (last if last and last.entry is not None else None)


def _could_write(step: Step[Any], entry: Json) -> bool:
    if step.action is None or type(entry) is not dict:
        return False
    if entry_label(entry) == "gameEnded":
        return isinstance(step.action, Move) and step.action.suspected_of_ending
    return all(entry.get(key) == value for key, value in step.action.to_json().items())
