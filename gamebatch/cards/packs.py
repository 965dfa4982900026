"""Reading a pack of cards."""

import os
from functools import cache
from typing import NamedTuple

from gamebatch.cards.kinds import CARD_CLASSES, STAT_FIELDS, STAT_KEYS, PackCard
from gamebatch.documents.document import Document, load
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import ANYTHING, TEXT, Field, ListOf, Name, Record, Version, read_tag
from gamebatch.documents.text import Json, JsonPath
from gamebatch.effects.compiler import compile_effect
from gamebatch.effects.scope import Kind, Scope
from gamebatch.engine.ruleset import Program

_KIND = Name("kind", CARD_CLASSES)
PACK = Record(
    {
        "formatVersion": Field(Version(), "The version of the pack format.", required=True),
        "name": Field(TEXT, "The pack's name.", required=True),
        "description": Field(TEXT, "What the pack is about."),
        "cards": Field(ListOf(ANYTHING), "One record for each card.", required=True),
    },
    closed=True,
)


class Pack(NamedTuple):
    name: str
    document: Document
    cards: list[PackCard]


@cache
def card_record(kind: str) -> Record:
    card_class = CARD_CLASSES[kind]
    optional = ("description", "colors")
    stats = {
        key: STAT_FIELDS[key]._replace(required=key not in optional) for key in STAT_KEYS[card_class.kind]
    }
    identity = {
        "name": Field(TEXT, "The name that scenarios use.", required=True),
        "kind": Field(_KIND, required=True),
        "rule": Field(TEXT, "The rule number that its events cite."),
    }
    return Record(identity | stats | card_class.record_fields, closed=True)


@cache
def shipped_pack(name: str) -> Pack:
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    folder = os.path.join(package, "_packs")
    if not os.path.isdir(folder):
        folder = os.path.join(os.path.dirname(package), "cards")
    return read_pack(load(os.path.join(folder, f"{name}.json")))


def read_pack(document: Document) -> Pack:
    report = Report(document, strict=True)
    fields = PACK.read(document.value, (), report) or {}
    cards = [_read_card(card, ("cards", index), report) for index, card in enumerate(fields.get("cards", []))]
    report.raise_errors()
    return Pack(fields["name"], document, [card for card in cards if card])


def _read_card(source: Json, path: JsonPath, report: Report) -> PackCard | None:
    problems = report.count
    kind = read_tag("kind", _KIND, source, path, report)
    record = card_record(kind).read(source, path, report) if kind else None
    if record is None or report.count > problems:
        return None
    card = CARD_CLASSES[kind](record)
    if "ability" in record:
        aim = record["ability"]["aim"]
        names = {} if card.kind == "environment" else {"self": Kind.UNITS}
        scope = Scope(report, names, has_row=aim.endswith("Row"))
        if not scope.has_row:
            scope = scope.with_name("target", Kind.UNITS)
        steps = compile_effect(record["ability"]["effect"], (*path, "ability", "effect"), scope)
        card.ability = Program(card.name, "ability", record["rule"], tuple(steps))
    return card
