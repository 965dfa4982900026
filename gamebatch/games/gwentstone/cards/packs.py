"""Reading a pack of cards. Nothing in a pack is ever run as code, and nothing unknown is let through."""

from collections.abc import Callable
from functools import cache

from gamebatch.documents.document import Document
from gamebatch.documents.records import Field, Record, tagged_schema
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import (
    BOOLEAN,
    COUNT,
    MAX_NUMBER,
    SCHEMA_DIALECT,
    TEXT,
    WORD,
    Deferred,
    Integer,
    ListOf,
    MapOf,
    Name,
    Pattern,
    Version,
    read_tag,
)
from gamebatch.documents.text import Json, JsonPath
from gamebatch.games.gwentstone.cards.house_rules import SETTINGS, HouseRules, read_settings
from gamebatch.games.gwentstone.cards.kinds import CARD_CLASSES, STAT_FIELDS, STAT_KEYS, PackCard
from gamebatch.games.gwentstone.effects.compiler import compile_effect, definitions
from gamebatch.games.gwentstone.effects.lasting import AURA, compile_aura
from gamebatch.games.gwentstone.effects.scope import NamedCard, Scope, Usage
from gamebatch.games.gwentstone.effects.selectors import EXPRESSION, read_expression
from gamebatch.games.gwentstone.effects.triggers import (
    compile_trigger,
    never_happens_to_a_hero,
    zone_of,
)
from gamebatch.games.gwentstone.engine.programs import HOUSE_RULE, Lasting, Program

CARD_RULE = "9.1"
CARD_NAME = Pattern(r"\S(.{0,58}\S)?", "a name of 1 to 60 characters, with no space at either end")
_KIND = Name("kind", CARD_CLASSES)
_COUNTER = Record(
    {"preventsDamage": Field(BOOLEAN, "Damage removes one such counter instead of any health.")}, closed=True
)
_DECK_LIMITS = Record(
    {
        "minSize": Field(COUNT, "The fewest cards in a deck."),
        "maxSize": Field(COUNT, "The most cards in a deck."),
        "maxCopies": Field(Integer(1), "The most cards of one name in a deck."),
    },
    closed=True,
)
_PACK = Record(
    {
        "$schema": Field(TEXT, "Where editors find this schema."),
        "formatVersion": Field(Version(), "The version of the pack format.", required=True),
        "name": Field(CARD_NAME, "The pack's name.", required=True),
        "description": Field(TEXT, "What the pack is about."),
        "counters": Field(MapOf(WORD, _COUNTER), "The types of counter that its cards use."),
        "deckLimits": Field(_DECK_LIMITS, "Limits on decks, which `gamebatch validate` reports on."),
        "cards": Field(ListOf(Deferred("card")), "One record for each card."),
        "settings": Field(Deferred("settings"), "House rules: the game's numbers, messages and commands."),
    },
    closed=True,
)


class Pack:
    """A pack that has been checked, with its cards' effects compiled."""

    def __init__(self, document: Document, shipped: bool = False) -> None:
        """Raises ScenarioError with every problem found."""
        report = Report(document, strict=True)
        fields = _PACK.read(document.value, (), report) or {}
        self.document = document
        self.shipped = shipped
        self.name: str = fields.get("name", "")
        self.deck_limits: dict[str, int] = fields.get("deckLimits", {})
        if self.deck_limits.get("minSize", 0) > self.deck_limits.get("maxSize", MAX_NUMBER):
            report.error(("deckLimits",), '"minSize" is above "maxSize"')
        self.counters = {
            kind: traits.get("preventsDamage", False) for kind, traits in fields.get("counters", {}).items()
        }
        self._declared_counters = MapOf(Name("counter", self.counters), COUNT)
        self.named_cards: list[NamedCard] = []
        cards = [self._read(card, ("cards", at), report) for at, card in enumerate(fields.get("cards", []))]
        self.house_rules: HouseRules = {}
        if "settings" in fields:
            self.house_rules = read_settings(fields["settings"], ("settings",), report)
        elif type(document.value) is dict and document.value.get("cards") is None:
            report.error((), '"cards" is missing; a pack has "cards", "settings" or both')
        report.raise_errors()
        self.cards = [card for card in cards if card]

    def _read(self, source: Json, path: JsonPath, report: Report) -> PackCard | None:
        if source is None:
            return None
        problems = report.count
        kind = read_tag("kind", _KIND, source, path, report)
        record = card_record(kind).read(source, path, report) if kind else None
        if kind is None or record is None or report.count > problems:
            return None
        if "counters" in record:
            record["counters"] = self._declared_counters.read(record["counters"], (*path, "counters"), report)
        card = CARD_CLASSES[kind](record)
        self._compile(card, path, report)
        return card

    def _compile(self, card: PackCard, path: JsonPath, report: Report) -> None:
        """Give a card the programs of its ability and its triggers."""
        usage = Usage(card.name, card.record.get("rule", CARD_RULE))

        def scope(*names: str) -> Scope:
            # Only a minion or a hero is ever in play, to be its effect's `self`.
            own = ["self"] if card.kind in ("minion", "hero") else []
            return Scope(report, self.counters, self.named_cards, usage, [*own, *names])

        if ability := card.record.get("ability"):
            at_row = card.aim.endswith("Row")
            aimed = scope() if at_row or card.aim == "nothing" else scope("target")
            aimed.has_row = at_row
            steps = compile_effect(ability["effect"], (*path, "ability", "effect"), aimed)
            card.ability = Program(card.name, "ability", usage.rule, steps, aimed.bound, ability)
        _compile_standing(card, path, scope)
        if "costChange" in card.record:
            usage.needs(10)
            in_hand = Scope(report, self.counters, self.named_cards, usage)
            card.cost_change = read_expression(int, card.record["costChange"], (*path, "costChange"), in_hand)
        card.lastings = tuple(usage.lastings)
        card.recalls, card.uses_section_11 = frozenset(usage.recalls), usage.section == 11
        card.is_rich = usage.section > 9 or bool(card.keywords) or card.kind in ("spell", "secret")


def _compile_standing(card: PackCard, path: JsonPath, scope: Callable[[], Scope]) -> None:
    """Give a card its triggers and auras. Those of a secret and of a rule are an effect on a player."""
    usage, report = scope().usage, scope().report

    def scope_for(zone: str, place: JsonPath, stays: tuple[str, ...]) -> Scope:
        if zone and card.kind in ("hero", "rule"):
            report.error(place, f"a {card.kind} is never in a hand, a deck or a graveyard")
        elif not zone and card.kind not in ("minion", "hero", "rule", *stays):
            report.error(place, 'this card is not in play for this; say where it works with "in"')
        return scope().in_zone(zone) if zone else scope()

    for index, written in enumerate(card.record.get("triggers", [])):
        place = (*path, "triggers", index)
        if card.kind == "hero" and never_happens_to_a_hero(written) and not zone_of(written):
            report.error(place, 'this never happens to a hero; say whose it is with "of"')
        program = Program(card.name, f"triggers/{index}", usage.rule, ())
        trigger = compile_trigger(written, place, scope_for(zone_of(written), place, ("secret",)), program)
        card.zone_triggers += (trigger,) if trigger.zone else ()
        card.triggers += () if trigger.zone else (trigger,)
    for index, written in enumerate(card.record.get("auras", [])):
        place = (*path, "auras", index)
        if "target" in (fields := AURA.read(written, place, report) or {}):
            aura = compile_aura(fields, place, scope_for(fields.get("in", ""), place, ()))
            card.zone_auras += ((fields["in"], aura),) if "in" in fields else ()
            card.auras += () if "in" in fields else (aura,)
    if card.kind == "secret":
        once = tuple(trigger._replace(once=True) for trigger in card.triggers)
        usage.lastings.insert(0, Lasting(card.name, "secret", card.record, triggers=once))
    if card.kind == "rule":
        usage.lastings.insert(
            0, Lasting(card.name, "rule", {}, None, card.triggers, card.auras, role=HOUSE_RULE)
        )
        usage.needs(11)
    if card.kind in ("secret", "rule"):
        card.triggers, card.auras = (), ()


@cache
def card_record(kind: str) -> Record:
    """Return the shape of the record of one kind of card."""
    card_class = CARD_CLASSES[kind]
    optional = ("description", "colors")
    stats = {
        key: STAT_FIELDS[key]._replace(required=key not in optional) for key in STAT_KEYS[card_class.kind]
    }
    identity = {
        "name": Field(CARD_NAME, "The name that scenarios use.", required=True),
        "kind": Field(_KIND, required=True),
        "text": Field(TEXT, "Its rules text, in place of the one that is made from its effects."),
        "tags": Field(ListOf(WORD), "Words that other cards can ask about, such as Beast."),
        "replaces": Field(BOOLEAN, "It takes the place of the card that has this name."),
        "token": Field(BOOLEAN, "Only effects make it: tools never deal it, and no pool offers it."),
        "rule": Field(
            Pattern(r"[\w.-]{1,20}", "a rule's number"), f"What its events cite. Default: {CARD_RULE}."
        ),
    }
    if kind == "rule":
        del identity["token"], identity["tags"]
    elif kind != "hero":
        stats["costChange"] = Field(EXPRESSION, "What is added to its cost while it is in a hand.")
    return Record(identity | stats | card_class.record_fields, closed=True)


def pack_schema() -> dict[str, Json]:
    """Return the JSON Schema of a pack."""
    card = tagged_schema("kind", {kind: card_record(kind).schema() for kind in CARD_CLASSES})
    heading = {"$schema": SCHEMA_DIALECT, "title": "gamebatch card pack"}
    parts = {"card": card, "aura": AURA.schema(), "settings": SETTINGS.schema()}
    content = {"anyOf": [{"required": ["cards"]}, {"required": ["settings"]}]}
    return heading | _PACK.schema() | content | {"definitions": definitions() | parts}
