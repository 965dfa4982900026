"""House rules: the numbers, messages and commands that a pack may change (docs/house-rules.md)."""

from collections.abc import Mapping
from typing import NamedTuple


class Settings(NamedTuple):
    """The defaults are the course's game. None means no limit."""

    hero_health: int = 30
    row_size: int = 5
    max_round_mana: int = 10
    max_mana: int | None = None
    # Drawn before the first round, which then draws as every round does.
    opening_hand: int = 0
    cards_per_round: int = 1
    hand_limit: int | None = None
    # Only those that differ, by rule number. `Ruleset.refusals` and `Ruleset.endings` have them all.
    messages: Mapping[str, str] = {}
    # For a command, all of its checks in their new order.
    check_order: Mapping[str, tuple[str, ...]] = {}
    commands_off: frozenset[str] = frozenset()


STANDARD = Settings()
