"""A first, silent play that turns named cards into indices and judges expectations.

After it every command is a plain action, so replay knows of neither, and any error precedes the output.
"""

from collections.abc import Iterator

from gamebatch.actions.base import Action
from gamebatch.documents.document import MAX_ERRORS
from gamebatch.documents.errors import Diagnostic, ScenarioError
from gamebatch.documents.report import Report
from gamebatch.documents.text import JsonPath, clip, fold, printable, show
from gamebatch.effects.choices import describe_choice
from gamebatch.engine.pieces import Card
from gamebatch.engine.state import Position, State
from gamebatch.scenario.command_shapes import ScriptedCommand, named_positions
from gamebatch.scenario.dealing import deal
from gamebatch.scenario.model import Scenario, step_path
from gamebatch.scenario.replay import Step, take_step
from gamebatch.scenario.verdicts import Failure, failures


class UnplayableError(ScenarioError):
    """A name matches nothing. `scenario` has each game as far as it can be played."""

    def __init__(self, diagnostics: list[Diagnostic], scenario: Scenario) -> None:
        super().__init__(diagnostics)
        self.scenario = scenario

    def __reduce__(self) -> tuple[type, tuple[list[Diagnostic]]]:
        return ScenarioError, (self.diagnostics,)


def rehearse(scenario: Scenario, report: Report) -> Scenario:
    expectations = 0
    failed: list[tuple[JsonPath, Failure]] = []
    wins = (0, 0)
    sound_so_far = not report.errors
    for index, game in enumerate(scenario.games):
        state = deal(scenario.ruleset, game)
        state.earlier_wins = wins
        for step, command in _play(state, game.actions, index, report):
            if "expect" in command.fields:
                expectations += 1
                path = (*step_path(index, step.number), "expect")
                failed += [(path, failure) for failure in failures(command.fields["expect"], step)]
        wins = state.wins()
    shown = [
        report.document.diagnostic((*path, *inner), cause, "failed")
        for path, (inner, cause) in failed[:MAX_ERRORS]
    ]
    if len(failed) > MAX_ERRORS:
        shown.append(
            Diagnostic(report.document.name, f"and {len(failed) - MAX_ERRORS} more", severity="note")
        )
    scenario = scenario._replace(expectations=expectations, failures=tuple(shown))
    if report.errors and sound_so_far:
        # An earlier failure is often why a name matches nothing.
        raise UnplayableError(report.in_file_order(shown), scenario)
    return scenario


def _play(
    state: State, commands: list[Action], game: int, report: Report
) -> Iterator[tuple[Step, ScriptedCommand]]:
    for number, command in enumerate(list[object](commands)):
        if isinstance(command, Action):
            command.perform(state)
        elif isinstance(command, ScriptedCommand) and (
            action := resolve(command, state, step_path(game, number), report)
        ):
            commands[number] = action
            yield take_step(state, action, game, number), command
        else:
            # What follows a command that cannot be played would only fail because of it.
            del commands[number:]
            return


def resolve(command: ScriptedCommand, state: State, path: JsonPath, report: Report) -> Action | None:
    fields = dict(command.fields)
    if "card" in fields:
        fields["handIdx"] = _find_in_hand(fields["card"], state, (*path, "card"), report)
    if type(fields.get("option")) is str:
        fields["option"] = _find_option(fields["option"], state, (*path, "option"), report)
    for key in named_positions(command.action_class, fields):
        fields[key] = _find_on_table(fields[key], state, (*path, key), report)
    values = [fields[argument.key] for argument in command.action_class.arguments.values()]
    return None if None in values else command.action_class(*values)


def _find_in_hand(name: str, state: State, path: JsonPath, report: Report) -> int | None:
    hand = state.active.hand
    for index, card in enumerate(hand):
        if card.type.name == name:
            return index
    report.error(path, f"player {state.turn} has no {show(name)} in hand; it holds {_listing(hand)}")
    return None


def _find_on_table(name: str, state: State, path: JsonPath, report: Report) -> Position | None:
    found = [state.position_of(minion) for minion in state.minions() if minion.type.name == name]
    if len(found) == 1:
        return found[0]
    if found:
        places = " or ".join(f'{{"x": {x}, "y": {y}}}' for x, y in found)
        report.error(path, f"{len(found)} minions are named {show(name)}; write {places}")
    else:
        listing = _listing([minion.card for minion in state.minions()])
        report.error(path, f"no {show(name)} is on the table; it holds {listing}")
    return None


def _find_option(name: str, state: State, path: JsonPath, report: Report) -> int | None:
    choice = describe_choice(state)
    if choice is None:
        report.error(path, f"no choice is pending, so {show(name)} is not an option")
        return None
    options = choice["options"]
    found = [index for index, option in enumerate(options) if fold(option["name"]) == fold(name)]
    if len(found) == 1 or (found and "handIdx" in options[0]):
        return found[0]
    if found:
        report.error(
            path, f"{len(found)} options are named {show(name)}; write {' or '.join(map(str, found))}"
        )
    else:
        report.error(
            path, f"{show(name)} is not among the options: {show([o['name'] for o in options], 200)}"
        )
    return None


def _listing(cards: list[Card]) -> str:
    return clip(printable(", ".join(card.type.name for card in cards)), 200) or "nothing"
