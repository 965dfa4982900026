"""Combining the house rules of several packs, and their cards that replace others."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, NamedTuple

from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.text import fold, show, suggestion
from gamebatch.games.gwentstone.cards.house_rules import NUMBERS
from gamebatch.games.gwentstone.cards.packs import Pack
from gamebatch.games.gwentstone.engine.pieces import CardType
from gamebatch.games.gwentstone.engine.ruleset import Settings


class _Said(NamedTuple):
    value: Any
    pack: Pack


def combined_settings(packs: Sequence[Pack], problems: list[Diagnostic]) -> Settings:
    """What the packs set between them. Where they disagree, that is added to `problems`."""
    said: dict[tuple[str, ...], _Said] = {}
    for pack in packs:
        for path, value in pack.house_rules.items():
            first = said.setdefault(path, _Said(value, pack))
            if first.value != value:
                cause = (
                    f"{_named(pack)} sets this to {_shown(value)}, but {_named(first.pack)} "
                    f"sets it to {_shown(first.value)}; make them agree, or leave one out"
                )
                problems.append(pack.document.diagnostic(("settings", *path), cause))

    def under(key: str) -> dict[str, Any]:
        return {path[1]: said[path].value for path in sorted(said) if path[0] == key}

    settings = Settings(
        **{name: said[key,].value for key, (name, _) in NUMBERS.items() if (key,) in said},
        messages=under("messages"),
        check_order=under("checkOrder"),
        commands_off=frozenset(under("commandsOff")),
    )
    if settings.hand_limit is not None and settings.opening_hand > settings.hand_limit:
        limiter = _named(said["handLimit",].pack)
        cause = (
            f'{settings.opening_hand} cards do not fit the "handLimit" of {settings.hand_limit} in {limiter}'
        )
        problems.append(said["openingHand",].pack.document.diagnostic(("settings", "openingHand"), cause))
    return settings


def replacements(
    packs: Sequence[Pack], known: Mapping[str, CardType], problems: list[Diagnostic]
) -> dict[str, CardType]:
    """The packs' cards that take the place of one of the `known` cards, by name."""
    said: dict[str, _Said] = {}
    for pack in packs:
        for index, card in enumerate(pack.cards):
            if not card.replaces:
                continue
            first = said.setdefault(card.name, _Said(card, pack))
            cause = _why_it_cannot_replace(card, known)
            if not cause and first.value.record != card.record:
                cause = (
                    f"{_named(pack)} and {_named(first.pack)} replace {show(card.name)} differently; "
                    "make them agree, or leave one out"
                )
            if cause:
                problems.append(pack.document.diagnostic(("cards", index, "name"), cause))
    return {name: first.value for name, first in said.items()}


def _why_it_cannot_replace(card: CardType, known: Mapping[str, CardType]) -> str | None:
    if card.name not in known:
        spelt = next((name for name in known if fold(name) == fold(card.name)), None)
        if spelt:
            return f"write the name exactly as the card that it replaces has it: {show(spelt)}"
        remedy = suggestion(card.name, known) or '; add the pack that has it, or take out "replaces"'
        return f"there is no card {show(card.name)} to replace{remedy}"
    for kind in ("hero", "rule"):
        if (card.kind == kind) != (known[card.name].kind == kind):
            return f"only a {kind} can replace a {kind}, and a {kind} can replace no other card"
    return None


def heroes_with_health(cards: Mapping[str, CardType], health: int) -> dict[str, CardType]:
    """Copies of the heroes, since other rulesets share the originals."""
    heroes = {name: copy(card) for name, card in cards.items() if card.kind == "hero"}
    for hero in heroes.values():
        hero.defaults = hero.defaults._replace(health=health)
    return heroes


def _named(pack: Pack) -> str:
    return f"the pack {show(pack.name)}"


def _shown(value: Any) -> str:
    return ", ".join(value) if isinstance(value, tuple) else show(value, 200)
