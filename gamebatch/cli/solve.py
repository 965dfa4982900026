import json

import click

from gamebatch.cli.console import emit, say, warn
from gamebatch.cli.options import reading_options
from gamebatch.cli.running import load_and_warn
from gamebatch.documents.document import indented
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import plural
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.rules import GwentStoneScenario, game_of
from gamebatch.games.gwentstone.solving.search import POSITIONS, Solution, solve
from gamebatch.kit import Options
from gamebatch.replay.loop import opening_state


@click.command()
@click.argument("file")
@click.option("--game", type=click.IntRange(0), metavar="N", help="The game, from 0. Default: the last.")
@click.option(
    "--step", type=click.IntRange(0), metavar="N", help="Start before this command, from 0. Default: the end."
)
@click.option(
    "--budget",
    type=click.IntRange(1),
    default=POSITIONS,
    show_default=True,
    metavar="N",
    help="How many positions to try before the answer is unknown.",
)
@click.option("--expect", type=click.Choice(["yes", "no"]), help="Exit with 1 after any other answer.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")
@reading_options
def command(
    file: str,
    game: int | None,
    step: int | None,
    budget: int,
    expect: str | None,
    as_json: bool,
    options: Options,
) -> int:
    """Say whether the player to move can force a win this turn.

    The answer is yes, with the commands that win, no, or unknown. The search knows the hidden cards and the
    seed, and the opponent answers every choice as well as they can.
    """
    scenario = load_and_warn(file, options)
    game_of(scenario)
    state = _position(scenario, max(len(scenario.games) - 1, 0) if game is None else game, step)
    for failure in scenario.failures:
        warn(failure)
    solution = solve(state, budget)
    if as_json:
        _print_json(solution, state.turn)
    else:
        _print_text(solution, state.turn)
    is_unexpected = expect not in (None, solution.answer)
    if is_unexpected:
        warn(f"expected {expect}, but the answer is {solution.answer}")
    return int(is_unexpected or bool(scenario.failures))


def _position(scenario: GwentStoneScenario, game: int, step: int | None) -> State:
    actions = scenario.game(game).actions
    if step is not None and step > len(actions):
        cause = f"there is no step {step}: game {game} has {plural(len(actions), 'command')}, counted from 0"
        raise file_error(scenario.document.name, cause)
    state = opening_state(scenario, game)
    played = 0
    while played < (len(actions) if step is None else step) and not state.is_over:
        actions[played].perform(state)
        played += 1
    if state.is_over:
        remedy = f"; give --step {played - 1} or less" if played else " as it starts"
        raise file_error(scenario.document.name, f"game {game} is already over{remedy}")
    return state


def _print_text(solution: Solution, player: int) -> None:
    if solution.answer == "no":
        say(f"no: player {player} cannot force a win this turn")
    elif solution.answer == "unknown":
        say(f"unknown: no win for player {player} in {solution.positions:,} positions, and {solution.reason}")
    else:
        say(f"yes: player {player} wins this turn with {plural(len(solution.line), 'command')}")
        say(",\n".join(json.dumps(play.move.to_json()) for play in solution.line))
    for index in _answers(solution, player):
        warn(f"note: command {index} of the line is the opponent's choice; every other option loses too")


def _print_json(solution: Solution, player: int) -> None:
    report = {
        "formatVersion": 1,
        "answer": solution.answer,
        "player": player,
        "line": [play.move.to_json() for play in solution.line],
        "opponentChoices": _answers(solution, player),
        "positions": solution.positions,
        "reason": solution.reason or None,
    }
    emit(indented(report))


def _answers(solution: Solution, player: int) -> list[int]:
    """The indices of the opponent's commands in the line."""
    return [index for index, play in enumerate(solution.line) if play.player != player]
