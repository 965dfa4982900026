"""How GwentStone is told and drawn, for `explain`, `play` and the viewer."""

from gamebatch.games.gwentstone.core.opening import Opening
from gamebatch.games.gwentstone.core.state import State
from gamebatch.games.gwentstone.game import GwentStone
from gamebatch.kit import Presenter


class GwentStonePresenter(Presenter[State, Opening]):
    game: GwentStone
