"""How other engines of GwentStone are tested: goals, blame and cuts."""

from gamebatch.games.gwentstone.core.opening import Opening
from gamebatch.games.gwentstone.core.state import State
from gamebatch.games.gwentstone.game import GwentStone
from gamebatch.kit import Tester


class GwentStoneTester(Tester[State, Opening]):
    game: GwentStone
