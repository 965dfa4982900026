"""Finding the command behind an output entry."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from gamebatch.documents.slices import line_of
from gamebatch.documents.text import Json, printable, show
from gamebatch.kit import START, Move, Step, step_path
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loop import replay, trace
from gamebatch.tools.golden.compare import entry_label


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
    line = line_of(scenario.document, step_path(origin.game, origin.step))
    text = f"game {origin.game}, command {origin.step}: {show(origin.command, 160)}"
    return Spot(line, origin.game, origin.step, text)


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
