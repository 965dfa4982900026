"""Fitting a plug-in's card class to the engine: it is read as a pack's card, and then given its methods."""

from typing import Any

from gamebatch.documents.document import from_value
from gamebatch.documents.report import Report
from gamebatch.documents.text import Json, suggestion
from gamebatch.games.gwentstone.cards.kinds import PackCard
from gamebatch.games.gwentstone.cards.packs import CARD_RULE, Pack, card_record
from gamebatch.games.gwentstone.effects.event_types import EVENT_TYPES, default_filter
from gamebatch.games.gwentstone.engine.events import show_own_card
from gamebatch.games.gwentstone.engine.pieces import Card, Unit
from gamebatch.games.gwentstone.engine.programs import Program, RuleStep, Steps, Trigger
from gamebatch.games.gwentstone.engine.state import Frame, State
from gamebatch.games.gwentstone.plugins import bases
from gamebatch.games.gwentstone.plugins.bases import refuse_near_misses, refuse_strays, require_method
from gamebatch.games.gwentstone.plugins.context import Context, Piece
from gamebatch.games.gwentstone.plugins.effects import compile_effects
from gamebatch.games.gwentstone.plugins.plugin import Plugin

_HOOKS = {
    "on_" + "".join(f"_{c.lower()}" if c.isupper() else c for c in event): event
    for event in EVENT_TYPES
    if event != "condition"
}
_KINDS = {
    bases.SpecialMinion: "specialMinion",
    bases.Minion: "minion",
    bases.Hero: "hero",
    bases.Environment: "environment",
    bases.Spell: "spell",
    bases.Secret: "secret",
}
_ATTRIBUTES = ("mana", "health", "description", "colors", "row", "tank", "counters")
_UNIT_NAMES = dict.fromkeys(("target", "subject", "source", "neighbours"), Unit) | {"card": Card}


def read_card(cls: Any, plugin: Plugin) -> PackCard:
    parent = next(parent for parent in _KINDS if issubclass(cls, parent))
    refuse_strays(cls, parent)
    mark = bases.mark_of(cls)
    record: dict[str, Json] = {"name": mark.name, "kind": _KINDS[parent]}
    record |= {key: getattr(cls, key) for key in _ATTRIBUTES if hasattr(cls, key)}
    if hasattr(cls, "attack"):
        record["attackDamage"] = cls.attack
    has_ability_method = hasattr(parent, "ability") and "ability" not in mark.keys
    if has_ability_method:
        record["ability"] = {"aim": cls.aim, "effect": []}
    record |= mark.keys
    methods = _take_methods(record)
    report = Report(from_value(f"{plugin.reference}: {cls.__name__}", record), strict=True)
    card_record(_KINDS[parent]).read_or_raise(report.document.value, (), report)
    card = _as_data(cls, plugin, record)
    if has_ability_method:
        card.ability = Program(
            card.name, "ability", card.ability.rule, _call(cls, plugin, "ability"), _UNIT_NAMES
        )
    for trigger in card.all_triggers():
        if method := methods.get(trigger.program.slot):
            trigger.program.set_steps([show_own_card, *_call(cls, plugin, method, trigger.event)])
    _add_hooks(card, cls, plugin, methods)
    return card


def source_card(cls: type, plugin: Plugin) -> PackCard:
    """A card that stands for a move with effects, since every attached effect comes from a card."""
    record = {"name": bases.mark_of(cls).name, "kind": "spell", "mana": 0, "token": True}
    return _as_data(cls, plugin, record | {"ability": {"effect": []}})


def _as_data(cls: type, plugin: Plugin, record: dict[str, Json]) -> PackCard:
    mark = bases.mark_of(cls)
    text = " ".join((cls.__doc__ or "").split())
    written = {
        "formatVersion": 1,
        "name": "plug-in",
        "counters": {kind: {} for kind in plugin.counters},
        "cards": [{"text": text} | record if text or not mark.keys else record],
    }
    pack = Pack(from_value(f"{plugin.reference}: {cls.__name__}", written))
    plugin.packs.append(pack)
    plugin.effects[cls] = compile_effects(mark.effects, pack)
    return pack.cards[0]


def _take_methods(record: dict[str, Json]) -> dict[str, str]:
    """Empty each trigger whose effect is the name of a method, and return those names by slot."""
    methods = {}
    if type(record.get("triggers")) is list:
        record["triggers"] = record["triggers"][:]
        for index, trigger in enumerate(record["triggers"]):
            if type(trigger) is dict and type(trigger.get("effect")) is str:
                methods[f"triggers/{index}"] = trigger["effect"]
                record["triggers"][index] = trigger | {"effect": []}
    return methods


def _add_hooks(card: PackCard, cls: type, plugin: Plugin, methods: dict[str, str]) -> None:
    hooks = [name for name in dir(cls) if name.startswith("on_") and name not in methods.values()]
    if unknown := [name for name in hooks if name not in _HOOKS or not issubclass(cls, bases.InPlay)]:
        raise TypeError(f"{cls.__name__} cannot have {unknown[0]}{suggestion(unknown[0], _HOOKS)}")
    for hook in hooks:
        event = _HOOKS[hook]
        program = Program(card.name, hook, CARD_RULE, _call(cls, plugin, hook, event), _UNIT_NAMES)
        card.triggers += (Trigger(event, EVENT_TYPES[event].filters[default_filter(event)], False, program),)
        card.is_rich |= EVENT_TYPES[event].section > 9
        card.uses_section_11 |= EVENT_TYPES[event].section == 11
        card.recalls |= {(event, player, "thisGame") for player in (1, 2) if event == "emptyDraw"}
    # A card that uses nothing of section 10 may well have a helper with a name such as `healed`.
    section = 11 if card.uses_section_11 else 10 if card.is_rich else 9
    likely = [hook for hook, event in _HOOKS.items() if EVENT_TYPES[event].section <= section]
    refuse_near_misses(cls, likely, methods.values())


def _call(cls: type, plugin: Plugin, method: str, event: str | None = None) -> Steps:
    """The one step that calls a method: a trigger's on this event, or else the ability."""
    require_method(cls, method)

    def step(state: State, frame: Frame) -> None:
        aim = [] if event else [_aimed_at(state, frame)]
        with plugin.blamed():
            getattr(cls(), method)(Context(state, frame, True, plugin.effects[cls], event), *aim)

    return [RuleStep(step, "call")]


def _aimed_at(state: State, frame: Frame) -> Piece | int | None:
    if state.ruleset.cards[frame.program.card].aim.endswith("Row"):
        return frame.row
    return next((Piece(unit, unit.owner, state) for unit in frame.names.get("target", [])), None)
