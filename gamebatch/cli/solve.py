import json

import click

from gamebatch.cli.console import emit, say, warn
from gamebatch.cli.options import reading_options
from gamebatch.cli.running import load_and_warn
from gamebatch.documents.document import indented
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import clip, joined, plural
from gamebatch.kit import Game, Options, State
from gamebatch.kit.parts import has_part, require_parts
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loop import opening_state
from gamebatch.tools.solving.search import POSITIONS, Solution, solve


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
    """Say whether the player to move can force a win. In GwentStone it must come this turn.

    The answer is yes, with the commands that win, no, or unknown. The search knows the hidden cards and the
    seed, and the opponents answer as well as they can.
    """
    scenario = load_and_warn(file, options)
    state = _position(scenario, max(len(scenario.games) - 1, 0) if game is None else game, step)
    for failure in scenario.failures:
        warn(failure)
    solver = scenario.rules.win_solver()
    solution = solve(solver, state, budget)
    if as_json:
        _print_json(solution)
    else:
        _print_text(solution, solver.horizon)
    if not solver.horizon and has_part(scenario.rules, Game.view):
        warn("note: the search knows what the views hide, so a real player may have no sure win")
    is_unexpected = expect not in (None, solution.answer)
    if is_unexpected:
        warn(f"expected {expect}, but the answer is {solution.answer}")
    return int(is_unexpected or bool(scenario.failures))


def _position(scenario: AnyScenario, game: int, step: int | None) -> State:
    actions = scenario.game(game).actions
    if step is not None and step > len(actions):
        cause = f"there is no step {step}: game {game} has {plural(len(actions), 'command')}, counted from 0"
        raise file_error(scenario.document.name, cause)
    state: State = opening_state(scenario, game)
    require_parts(state, State.outcome, State.players_to_move)
    played = 0
    while played < (len(actions) if step is None else step) and state.outcome() is None:
        actions[played].perform(state)
        played += 1
    if state.outcome() is not None:
        remedy = f"; give --step {played - 1} or less" if played else " as it starts"
        raise file_error(scenario.document.name, f"game {game} is already over{remedy}")
    return state


def _print_text(solution: Solution, horizon: str) -> None:
    player, when = solution.player, f" {horizon}".rstrip()
    if solution.answer == "no":
        say(f"no: player {player} cannot force a win{when}")
    elif solution.answer == "unknown":
        say(f"unknown: no win for player {player} in {solution.positions:,} positions, and {solution.reason}")
    else:
        say(f"yes: player {player} wins{when} with {plural(len(solution.line), 'command')}")
        say(",\n".join(json.dumps(play.move.to_json()) for play in solution.line))
    if answers := _answers(solution):
        which = (
            "command {} of the line is the opponent's choice"
            if len(answers) == 1
            else "commands {} of the line are opponents' choices"
        )
        warn(f"note: {which.format(clip(joined(answers), 200))}; every other option loses too")


def _print_json(solution: Solution) -> None:
    report = {
        "formatVersion": 1,
        "answer": solution.answer,
        "player": solution.player,
        "line": [play.move.to_json() for play in solution.line],
        "opponentChoices": _answers(solution),
        "positions": solution.positions,
        "reason": solution.reason or None,
    }
    emit(indented(report))


def _answers(solution: Solution) -> list[int]:
    """The indices of the opponent's commands in the line."""
    return [index for index, play in enumerate(solution.line) if play.player != solution.player]
