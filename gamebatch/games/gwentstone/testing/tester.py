"""How other engines of GwentStone are tested: goals, blame and cuts."""

from collections.abc import Sequence

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.core.opening import Opening
from gamebatch.games.gwentstone.core.state import State
from gamebatch.games.gwentstone.format.export import export
from gamebatch.games.gwentstone.game import GwentStone, GwentStoneScenario
from gamebatch.games.gwentstone.testing.blame import blame
from gamebatch.kit import Step, Tester
from gamebatch.kit.testing import Blame


class GwentStoneTester(Tester[State, Opening]):
    game: GwentStone

    def export(self, scenario: GwentStoneScenario) -> dict[str, Json]:
        return export(scenario)

    def blame(self, scenario: GwentStoneScenario, steps: Sequence[Step[State]], other: Json) -> Blame:
        return blame(scenario, steps, other)
