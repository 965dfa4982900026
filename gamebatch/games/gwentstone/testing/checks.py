"""Each move's checks, which of them can fail together, and which cases the rules leave open."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from gamebatch.games.gwentstone.actions import MOVES
from gamebatch.games.gwentstone.actions.base import Action, Move
from gamebatch.games.gwentstone.actions.choices import Choose
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.testing.reachable import Reachable

# In the order of section 5 of the rules, and then the end of a turn. Generated suites depend on the order.
_MOVES = sorted(MOVES.values(), key=lambda move: (not move.rule.startswith("5."), move.rule))
CHECKS = {move.command: move.check_numbers() for move in _MOVES}
SPENT, FROZEN, TANK = {"5.2.2", "5.3.2", "5.4.2"}, {"5.2.3", "5.3.1", "5.4.1"}, {"5.2.4", "5.3.5", "5.4.3"}
MANA = {"5.1.2", "5.5.1", "5.6.2", "5.8.3"}
_NEVER_TOGETHER = (
    # Only the enemy freezes a minion, and then it cannot act.
    (SPENT, FROZEN),
    # The opponent's minions were readied when their turn ended.
    ({"5.0.4"}, SPENT),
    # No hero dies behind a tank.
    ({"5.0.1"}, TANK),
    # These are for different kinds of card.
    ({"5.1.1"}, {"5.1.3"}),
    ({"5.3.3"}, {"5.3.4", "5.3.5"}),
    ({"5.5.3"}, {"5.5.4"}),
    ({"5.6.1"}, {"5.6.4"}),
    ({"5.9.1"}, {"5.1.1", "5.1.3"}),
    ({"5.8.4"}, {"5.8.5"}),
    # Only an enemy's minion cannot be aimed at.
    ({"5.9.2"}, {"5.2.1", "5.3.4", "5.8.4"}),
    # A minion that cannot attack has seldom another way to act.
    ({"5.9.3"}, SPENT),
)
# With no card, or no ability, the later checks have nothing to look at.
_FINAL = ("5.0.2", "5.0.3", "5.0.5", "5.8.1", "5.8.2")


def checks_in(game: Reachable) -> dict[str, list[str]]:
    """The moves that a game has, each with the checks that its cards can fail."""
    return {
        move: [rule for rule in rules if game.can_fail(move, rule)]
        for move, rules in CHECKS.items()
        if move in game.moves
    }


def pairs(command: str, checks: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The pairs of a command's checks that can fail together, in a game from decks."""
    for first, second in combinations(checks, 2):
        apart = any({first, second} & one and {first, second} & other for one, other in _NEVER_TOGETHER)
        if not apart and first not in _FINAL and command != Choose.command:
            yield first, second


def failing_checks(action: Action, state: State) -> list[str]:
    if not isinstance(action, Move) or not (refusal := action.refusal(state)):
        return []
    return list(dict.fromkeys([refusal.rule, *(failed.rule for failed in action.checks(state))]))
