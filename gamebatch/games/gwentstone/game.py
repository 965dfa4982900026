"""Wiring only: GwentStone's rules, joined to the parts that serve each tool.

A part that a run does not need is large, so it is imported when a tool first asks for it.
"""

from __future__ import annotations

from random import Random

from gamebatch import kit
from gamebatch.documents.document import Document
from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.cards.packs import Pack
from gamebatch.games.gwentstone.cards.rulesets import extended
from gamebatch.games.gwentstone.engine.opening import Opening
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.rules import GwentStone, GwentStoneScenario
from gamebatch.games.gwentstone.scenarios.reader import (
    GwentStoneReader,
    is_pack,
    read_header,
    refuse_other_files,
)


class WiredGwentStone(GwentStone):
    def reader(self, document: Document | None, options: kit.Options) -> GwentStoneReader:
        if document is None:
            return GwentStoneReader(
                type(self)(extended(self.ruleset, options, "classic")), self.ruleset.edition
            )
        refuse_other_files(document)
        edition, packs = read_header(document)
        classic = type(self)(extended(self.ruleset, options, "classic", packs))
        return GwentStoneReader(classic, options.edition or edition, options.scenario_version)

    def presenter(self) -> kit.Presenter[State, Opening]:
        from gamebatch.games.gwentstone.view.presenter import GwentStonePresenter

        return GwentStonePresenter(self)

    def tester(self) -> kit.Tester[State, Opening]:
        from gamebatch.games.gwentstone.testing.tester import GwentStoneTester

        return GwentStoneTester(self)

    def contest(self) -> kit.Contest[State, Opening]:
        from gamebatch.games.gwentstone.bots.contest import GwentStoneContest

        return GwentStoneContest(self)

    def web_app(self) -> kit.WebApp[State]:
        from gamebatch.games.gwentstone.web.web_app import GwentStoneWebApp

        return GwentStoneWebApp(self)

    def win_solver(self) -> kit.Solver[State]:
        from gamebatch.games.gwentstone.solving.solver import TurnSolver

        return TurnSolver(self)

    def encoding(self, contest: kit.Contest[State, Opening]) -> kit.Encoding[State]:
        from gamebatch.games.gwentstone.learning.encoding import GwentStoneEncoding

        return GwentStoneEncoding(contest)

    def remarks(self, scenario: GwentStoneScenario, options: kit.Options) -> list[Diagnostic]:
        from gamebatch.games.gwentstone.scenarios.remarks import remarks

        return remarks(scenario, options.strict)

    def validate_other_file(self, document: Document, options: kit.Options) -> bool:
        if is_pack(document):
            extended(self.ruleset, options, "classic", [Pack(document)])
        return is_pack(document)

    def other_file_remarks(self, document: Document, options: kit.Options) -> list[Diagnostic]:
        from gamebatch.games.gwentstone.cards.pack_doubts import doubts

        pack = Pack(document)
        return doubts(pack, extended(self.ruleset, options, "classic", [pack]))

    def view(self, state: State, player: int) -> Json:
        from gamebatch.games.gwentstone.saves import writing

        return writing.view(state, player)

    def guess(self, state: State, player: int, rng: Random) -> State:
        from gamebatch.games.gwentstone.saves import guessing

        return guessing.guess(state, player, rng)

    def save(self, state: State) -> dict[str, Json]:
        from gamebatch.games.gwentstone.saves import writing

        return writing.saved(state)

    def restore(self, saved: object, options: kit.Options) -> tuple[GwentStone, State]:
        from gamebatch.games.gwentstone.saves import reading

        state = reading.restore(saved, options.plugins)
        return self.with_ruleset(state.ruleset), state

    def sample(self, view: object, rng: Random, options: kit.Options) -> tuple[GwentStone, State]:
        from gamebatch.games.gwentstone.saves import reading

        state = reading.sample(view, rng, options.plugins)
        return self.with_ruleset(state.ruleset), state


GAME = WiredGwentStone()
