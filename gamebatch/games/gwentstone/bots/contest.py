"""How bots play GwentStone: its deals, its bots and its records."""

from gamebatch.games.gwentstone.core.opening import Opening
from gamebatch.games.gwentstone.core.state import State
from gamebatch.games.gwentstone.game import GwentStone
from gamebatch.kit import Contest


class GwentStoneContest(Contest[State, Opening]):
    game: GwentStone
