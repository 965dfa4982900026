"""Section 5: when two checks fail, the earlier one gives the message."""

from itertools import combinations

import pytest

from tests.rules.refusals import CHECKS, can_fail_together, message, situation

PAIRS = [
    (kind, earlier, later)
    for kind, rules in CHECKS.items()
    for earlier, later in combinations(rules, 2)
    if can_fail_together(kind, earlier, later)
]


@pytest.mark.parametrize(("kind", "earlier", "later"), PAIRS)
def test_the_earlier_check_gives_the_message(kind, earlier, later):
    game, move = situation(kind, earlier, later)
    assert game.error(move) == message(earlier)
