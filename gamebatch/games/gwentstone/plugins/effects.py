"""Effects that a plug-in writes as data. They are compiled as it loads, so a saved game can name them."""

from collections.abc import Mapping
from typing import NamedTuple

from gamebatch.documents.document import from_value
from gamebatch.documents.report import Report
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.cards.packs import CARD_RULE, Pack
from gamebatch.games.gwentstone.effects.compiler import compile_effect
from gamebatch.games.gwentstone.effects.scope import Kind, Scope, Usage
from gamebatch.games.gwentstone.engine.machine import Question
from gamebatch.games.gwentstone.engine.programs import Program


class Effect(NamedTuple):
    program: Program
    needs_row: bool


def compile_effects(written: Mapping[str, Json], pack: Pack) -> dict[str, Effect]:
    """Compile effects as parts of the one card of `pack`. Raises ScenarioError."""
    card = pack.cards[0]
    listed = {name: {"effect": effect} for name, effect in written.items()}
    document = from_value(pack.document.name, {"cards": [{"effects": listed}]})

    def compiled(name: str, report: Report, usage: Usage, has_row: bool) -> Program:
        path = ("cards", 0, "effects", name, "effect")
        units = ["self", "target"] if card.kind in ("minion", "hero") else ["target"]
        scope = Scope(report, pack.counters, pack.named_cards, usage, units).with_name("card", Kind.CARDS)
        scope.has_row, scope.has_amount = has_row, True
        steps = compile_effect(document.value["cards"][0]["effects"][name]["effect"], path, scope)
        program = Program(card.name, f"effects/{name}", usage.rule, steps, scope.bound)
        if any(isinstance(step, Question) for step in program.steps):
            report.error(path, "a method cannot wait for a choice; ask in a trigger or an ability as data")
        return program

    report, usage = Report(document, strict=True), Usage(card.name, card.record.get("rule", CARD_RULE))
    effects = {}
    for name in listed:
        without_row = Report(document)
        compiled(name, without_row, Usage(usage.card, usage.rule), has_row=False)
        effects[name] = Effect(compiled(name, report, usage, has_row=True), bool(without_row.errors))
    report.raise_errors()
    card.lastings += tuple(usage.lastings)
    card.recalls |= usage.recalls
    card.uses_section_11 |= usage.section == 11
    card.is_rich |= card.uses_section_11
    return effects
