"""What a suite should reach, and the goals that every game has."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from random import Random
from typing import Any, NamedTuple

from gamebatch.documents.text import Json
from gamebatch.kit.actions import Action, Move, Step
from gamebatch.kit.cards import Card, card_played_by
from gamebatch.kit.parts import MissingPartError
from gamebatch.kit.positions import as_json, inline
from gamebatch.kit.rules import AnyRules
from gamebatch.kit.sampling import conceivable_moves, random_steps
from gamebatch.kit.state import Outcome, State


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
ARGUMENTS, REFUSED_VALUES, EVENTS = "arguments", "refused values", "events"
_SURVEYED_MOVES = 2000
_SURVEYED_REFUSALS = 30
# An argument with more values than this is a quantity, and its values are no goals.
_MOST_VALUES = 40
MOVE_AFTER_THE_END = Goal(ENDINGS, "a move after the end")


def ending_goal(outcome: Outcome) -> Goal:
    if outcome.shared_by:
        return Goal(ENDINGS, "a shared win")
    return Goal(ENDINGS, "a draw" if outcome.winner is None else f"player {outcome.winner} wins")


def wins(game: AnyRules) -> list[Outcome]:
    return [Outcome(player) for player in range(1, max(game.player_counts) + 1)]


def general_goals(game: AnyRules, open_rules: bool) -> list[Goal]:
    """Those that the game declares, and those that random games show it to have."""
    goals = [Goal(REFUSALS, rule) for rule in game.refusals if open_rules or rule not in game.open_rules]
    goals += [Goal(COMMANDS, command) for command in game.commands]
    goals += [*map(ending_goal, wins(game)), MOVE_AFTER_THE_END]
    if open_rules:
        goals += [Goal(OPEN_CASES, rule) for rule in game.open_rules]
    return list(dict.fromkeys([*goals, *_surveyed_goals(game, open_rules)]))


@cache
def _surveyed_goals(game: AnyRules, open_rules: bool) -> list[Goal]:
    """Nothing declares a game's events or which card a check can refuse, and a goal must be reachable."""
    found: set[Goal] = set()
    rng, classes = Random(0), [cls for cls in game.commands.values() if issubclass(cls, Move)]
    with suppress(MissingPartError):
        for step in random_steps(game, _SURVEYED_MOVES):
            state = step.state
            found.update(general_step_goals(step))
            for cls in classes if state.outcome() is None else ():
                for move in conceivable_moves(cls, state, rng, _SURVEYED_REFUSALS):
                    if (refusal := move.refusal(state)) and (
                        open_rules or not game.open_rule(move, state, 0)
                    ):
                        found.update(general_step_goals(Step(0, 0, move, None, refusal, [], state)))
    values = Counter(goal.name.partition("=")[0] for goal in found)
    kept = (goal for goal in found if goal.group not in (REFUSALS, COMMANDS))
    return sorted(goal for goal in kept if values[goal.name.partition("=")[0]] <= _MOST_VALUES)


def general_step_goals(step: Step[Any]) -> Iterator[Goal]:
    action, state = step.action, step.state
    card = action and card_played_by(action)
    for name in dict.fromkeys(event["event"] for event in step.events):
        yield Goal(EVENTS, str(name))
        if card:
            yield Goal(EVENTS, f"{name} after {action and action.command} {card}")
    if action is None:
        return
    if step.refusal == state.game_over:
        yield from (Goal(REFUSALS, state.game_over.rule), MOVE_AFTER_THE_END)
    elif step.refusal:
        yield Goal(REFUSALS, step.refusal.rule)
        for value in _listed_values(action, state):
            yield Goal(REFUSED_VALUES, f"{step.refusal.rule} for {value}")
    else:
        yield Goal(COMMANDS, action.command)
        if isinstance(action, Move):
            yield from (Goal(ARGUMENTS, value) for value in _listed_values(action, state, is_accepted=True))
            if outcome := state.outcome():
                yield ending_goal(outcome)


def _listed_values(action: Action[Any], state: State, is_accepted: bool = False) -> Iterator[str]:
    """As in "play card=Tea", for each argument that is a card or one of a list of values."""
    for name, argument in action.arguments.items():
        value: Json = getattr(action, name)
        if isinstance(value, Card):
            yield f"{action.command} {argument.key}={value.name}"
        elif isinstance(value, int | str):
            # After a move, the state no longer says what its arguments could be.
            is_listed = is_accepted and argument.values is not None
            if is_listed or value in (argument.possible_values(state) or ()):
                yield f"{action.command} {argument.key}={inline(as_json(value))}"
