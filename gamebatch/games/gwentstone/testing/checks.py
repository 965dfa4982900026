"""Each move's checks, which of them can fail together, and which cases the rules leave open."""

from collections.abc import Iterator
from itertools import combinations

from gamebatch.games.gwentstone.core.commands import COMMANDS
from gamebatch.games.gwentstone.core.commands.base import Action, Move
from gamebatch.games.gwentstone.core.commands.choices import Choose
from gamebatch.games.gwentstone.core.commands.moves import CardUsesAbility
from gamebatch.games.gwentstone.core.rules import REFUSALS
from gamebatch.games.gwentstone.core.state import State


def _checks_of(move: type[Move]) -> tuple[str, ...]:
    """The open checks, which follow from what a move points at, and then those under its own rule."""
    keys = [argument.key for argument in move.arguments.values()]
    checks = ["5.0.1"]
    if "handIdx" in keys:
        checks.append("5.0.2")
    if "cardAttacker" in keys:
        checks += ["5.0.3", "5.0.4"]
    if move is CardUsesAbility:
        checks.append("5.0.5")
    return (*checks, *(rule for rule in REFUSALS if rule.startswith(f"{move.rule}.")))


# In the order of section 5 of the rules, and then the end of a turn. Generated suites depend on the order.
_MOVES = sorted(
    (cls for cls in COMMANDS.values() if issubclass(cls, Move)),
    key=lambda move: (not move.rule.startswith("5."), move.rule),
)
CHECKS = {move.command: _checks_of(move) for move in _MOVES}
_SPENT, _FROZEN, _TANK = {"5.2.2", "5.3.2", "5.4.2"}, {"5.2.3", "5.3.1", "5.4.1"}, {"5.2.4", "5.3.5", "5.4.3"}
_NEVER_TOGETHER = (
    # Only the enemy freezes a minion, and then it cannot act.
    (_SPENT, _FROZEN),
    # The opponent's minions were readied when their turn ended.
    ({"5.0.4"}, _SPENT),
    # No hero dies behind a tank.
    ({"5.0.1"}, _TANK),
    # These are for different kinds of card.
    ({"5.1.1"}, {"5.1.3"}),
    ({"5.3.3"}, {"5.3.4", "5.3.5"}),
    ({"5.5.3"}, {"5.5.4"}),
    ({"5.6.1"}, {"5.6.4"}),
)
# With no card, or no ability, the later checks have nothing to look at.
_FINAL = ("5.0.2", "5.0.3", "5.0.5")


def pairs(command: str) -> Iterator[tuple[str, str]]:
    """The pairs of a command's checks that can fail together, in a game of the built-in cards from decks."""
    for first, second in combinations(CHECKS[command], 2):
        apart = any({first, second} & one and {first, second} & other for one, other in _NEVER_TOGETHER)
        if not apart and first not in _FINAL and command != Choose.command:
            yield first, second


def failing_checks(action: Action, state: State) -> list[str]:
    if not isinstance(action, Move) or not (refusal := action.refusal(state)):
        return []
    return list(dict.fromkeys([refusal.rule, *(failed.rule for failed in action.checks(state))]))
