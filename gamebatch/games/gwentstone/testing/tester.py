"""How other engines of GwentStone are tested: goals, blame and cuts."""

from collections.abc import Hashable, Iterable, Sequence

from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.actions.base import Action
from gamebatch.games.gwentstone.cards.rulesets import in_edition
from gamebatch.games.gwentstone.engine.opening import Opening
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.rules import GwentStone, GwentStoneScenario, game_of
from gamebatch.games.gwentstone.scenarios.export import export, export_changes
from gamebatch.games.gwentstone.testing import goals
from gamebatch.games.gwentstone.testing.blame import COUNTS, blame, probes
from gamebatch.games.gwentstone.testing.combination_director import draft_combinations
from gamebatch.games.gwentstone.testing.director import draft_file
from gamebatch.games.gwentstone.testing.hypotheses import hypotheses
from gamebatch.games.gwentstone.testing.openings.exporting import export_with_openings
from gamebatch.games.gwentstone.testing.shrinking import Shrinking
from gamebatch.games.gwentstone.testing.topic_director import draft_in_scope
from gamebatch.games.gwentstone.testing.topics import COMBINATIONS, rungs
from gamebatch.games.gwentstone.testing.variants import granting
from gamebatch.kit import Blame, Draft, Exported, Goal, Hypothesis, Step, Tester, Topic, Trial


class GwentStoneTester(Tester[State, Opening]):
    start_advice = "check the --engine command, then its dealing (rule 2.1)"
    carry_advice = "and only the wins may carry over (rule 2.1)"
    carried_queries = COUNTS

    def __init__(self, game: GwentStone) -> None:
        super().__init__(game)
        # Unless something asks for the classic edition, the lite one is tested.
        self.ruleset = game.ruleset if game.edition_is_certain else in_edition(game.ruleset, "lite")

    def edition(self) -> str:
        return self.ruleset.edition

    def goals(self, open_rules: bool) -> list[Goal]:
        return goals.all_goals(self.ruleset, open_rules)

    def step_goals(self, step: Step[State]) -> Iterable[Goal]:
        return goals.step_goals(step)

    def setup_goals(self, setup: Opening, earlier: Sequence[Opening]) -> Iterable[Goal]:
        return goals.setup_goals(setup, earlier)

    def draft(self, draft: Draft) -> dict[str, Json]:
        return draft_file(self.ruleset, draft)

    def topics(self, open_rules: bool) -> list[Topic]:
        return [rung.topic for rung in rungs(self.ruleset, open_rules)]

    def draft_topic(self, topic: Topic, draft: Draft) -> dict[str, Json]:
        if topic.name == COMBINATIONS:
            return draft_combinations(self.ruleset, draft)
        scope = dict(rungs(self.ruleset, topic.open_rules))[topic]
        return draft_in_scope(self.ruleset, scope, draft) if scope else self.draft(draft)

    def export(self, scenario: GwentStoneScenario) -> dict[str, Json]:
        return export(scenario)

    def export_with_openings(self, scenario: GwentStoneScenario) -> Exported:
        return export_with_openings(scenario)

    def packs(self) -> dict[str, str]:
        return {
            pack.name if pack.shipped else pack.document.name: pack.document.name
            for pack in self.ruleset.packs
        }

    def export_changes(self, scenario: GwentStoneScenario) -> list[Diagnostic]:
        return export_changes(scenario, game_of(scenario).usual_version)

    def probes(self, state: State) -> Iterable[Action]:
        return probes(state)

    def blame(self, scenario: GwentStoneScenario, steps: Sequence[Step[State]], other: Json) -> Blame:
        return blame(steps, other)

    def hypotheses(
        self, scenario: GwentStoneScenario, steps: Sequence[Step[State]], other: Json
    ) -> Iterable[Hypothesis]:
        return hypotheses(steps, other)

    def granting(self, scenario: GwentStoneScenario, changes: Sequence[Hashable]) -> GwentStoneScenario:
        return granting(scenario, changes)

    def shrink(self, scenario: GwentStoneScenario, trial: Trial) -> None:
        Shrinking(scenario, trial).run()
