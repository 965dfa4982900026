"""What a suite should reach, and the goals that every game has."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from gamebatch.kit.actions import Move, Step
from gamebatch.kit.rules import AnyRules
from gamebatch.kit.state import Outcome


class Goal(NamedTuple):
    """A case that a suite should have. `coverage` counts the goals of each group."""

    group: str
    name: str


class Draft(NamedTuple):
    """What `generate` asks of one file."""

    # The only source of chance, so that a seed gives the same bytes.
    rng: Random
    games: int
    # How many more times each goal should be met. Subtract the goals that the file meets.
    wanted: Counter[Goal]
    # The goals that no earlier file has met.
    missed: list[Goal]
    # Whether the file may touch the game's open rules.
    open_rules: bool
    # Where the file will be, for any relative paths in it.
    folder: str


class Topic(NamedTuple):
    """One step of the ladder that `generate --graded` writes."""

    # Its files are named after it. `--only` picks it by its name or by one of its rules.
    name: str
    rules: tuple[str, ...]
    # Files are added while they meet more of these.
    goals: tuple[Goal, ...]
    # What each file is worth, the least number of files, and the games in each.
    points: int = 1
    files: int = 2
    games: int = 1
    # Whether its files may touch the game's open rules.
    open_rules: bool = False
    # Whether it also seeks the goals that earlier topics missed.
    takes_leftovers: bool = False
    # How many drafts a file is chosen from.
    drafts: int = 6


REFUSALS, COMMANDS, ENDINGS, OPEN_CASES = "refusals", "commands", "endings", "open cases"
MOVE_AFTER_THE_END = Goal(ENDINGS, "a move after the end")


def ending_goal(outcome: Outcome) -> Goal:
    return Goal(ENDINGS, "a draw" if outcome.winner is None else f"player {outcome.winner} wins")


def wins(game: AnyRules) -> list[Outcome]:
    return [Outcome(player) for player in range(1, max(game.player_counts) + 1)]


def general_goals(game: AnyRules, open_rules: bool) -> list[Goal]:
    """A draw is not listed, since many games have none."""
    goals = [Goal(REFUSALS, rule) for rule in game.refusals if open_rules or rule not in game.open_rules]
    goals += [Goal(COMMANDS, command) for command in game.commands]
    goals += [*map(ending_goal, wins(game)), MOVE_AFTER_THE_END]
    if open_rules:
        goals += [Goal(OPEN_CASES, rule) for rule in game.open_rules]
    return goals


def general_step_goals(step: Step[Any]) -> Iterator[Goal]:
    if step.refusal:
        yield Goal(REFUSALS, step.refusal.rule)
        if step.refusal == step.state.game_over:
            yield MOVE_AFTER_THE_END
    elif step.action:
        yield Goal(COMMANDS, step.action.command)
        if isinstance(step.action, Move) and (outcome := step.state.outcome()):
            yield ending_goal(outcome)
