"""Writing GwentStone's scenarios for the recorder, in the short forms of docs/format.md."""

from gamebatch.documents.text import Json, fold
from gamebatch.games.gwentstone.actions.base import EDITIONS
from gamebatch.games.gwentstone.cards.kinds import HELD_KINDS
from gamebatch.games.gwentstone.cards.pack_finding import OPT_IN_PACKS
from gamebatch.games.gwentstone.engine.machine import describe_choice
from gamebatch.games.gwentstone.engine.opening import Opening
from gamebatch.games.gwentstone.engine.pieces import CardType
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.rules import GwentStone
from gamebatch.games.gwentstone.scenarios.layout import HERO_KEYS
from gamebatch.games.gwentstone.web import arranging, expecting
from gamebatch.kit import Author, BoardSource
from gamebatch.system.assets import page_asset

_ON_TABLE = ("cardAttacker", "cardAttacked")
# Enough for any shipped card, so that a new test's first move is not refused.
_STARTING_MANA = 10


class GwentStoneAuthor(Author[State]):
    def __init__(self, game: GwentStone) -> None:
        super().__init__(game.contest())
        self._ruleset = game.ruleset

    def source(self) -> BoardSource:
        return BoardSource(*(page_asset(__package__, f"setup.{kind}") for kind in ("html", "css", "js")))

    def blank_game(self) -> Json:
        heroes = [card.name for card in self._ruleset.cards.values() if card.kind == "hero"]
        most = self._ruleset.settings.max_mana
        mana = _STARTING_MANA if most is None else min(most, _STARTING_MANA)
        start = dict(zip(HERO_KEYS, heroes, strict=False))
        return {"startGame": start | {"setup": {"mana": [mana, mana]}}, "actions": []}

    def palette(self) -> Json:
        ruleset = self._ruleset
        shipped = {pack.name for pack in ruleset.packs if pack.shipped}
        return {
            "cards": [_listed(card) for card in ruleset.cards.values() if card.kind in HELD_KINDS],
            "heroes": [card.name for card in ruleset.cards.values() if card.kind == "hero"],
            "edition": ruleset.edition,
            "editions": list(EDITIONS),
            "packs": {name: name in shipped for name in OPT_IN_PACKS},
        }

    def position(self, setup: Opening) -> Json:
        return arranging.position(setup)

    def arrange(self, scenario: Json, game: int, setup: Opening, change: Json, folder: str) -> None:
        arranging.Arranger(self._ruleset, scenario, game, setup, folder).apply(change)

    def short_form(self, command: Json, state: State) -> Json:
        return dict(_named(key, value, state) for key, value in command.items())

    def without_ambiguity(self, written: Json, plain: Json, state: State) -> Json:
        spelt_out = dict(written)
        for key in _ON_TABLE:
            if type(written.get(key)) is str:
                name, is_unique = _minion_at(plain[key], state)
                if not is_unique and fold(name) == fold(written[key]):
                    spelt_out[key] = plain[key]
        return spelt_out

    def subjects(self, state: State) -> list[dict[str, str]]:
        return expecting.subjects(self._ruleset)

    def expectations(self, subject: str, state: State) -> list[Json]:
        return expecting.queries_for(subject, state)


def _listed(card: CardType) -> Json:
    stats = card.defaults
    traits = sorted(card.keywords | ({"tank"} if card.tank else set()))
    traits += ["ability"] * (card.is_minion and card.has_ability) + ["effect"] * bool(
        card.triggers or card.auras or card.uses_section_11
    )
    return {"name": card.name, "kind": card.kind, "mana": stats.mana, "traits": traits} | (
        {"attack": stats.attack, "health": stats.health} if card.is_minion else {}
    )


def _named(key: str, value: Json, state: State) -> tuple[str, Json]:
    """An argument by name, if that name would find the same card or option."""
    if key == "handIdx":
        names = [card.type.name for card in state.active.hand]
        if value < len(names) and names.index(names[value]) == value:
            return "card", names[value]
    elif key in _ON_TABLE:
        name, is_unique = _minion_at(value, state)
        if is_unique:
            return key, name
    elif key == "option" and (choice := describe_choice(state)):
        names = [option["name"] for option in choice["options"]]
        name = names[value]
        if type(name) is str and name[:1].isalpha() and [fold(str(n)) for n in names].count(fold(name)) == 1:
            return key, name
    return key, value


def _minion_at(place: Json, state: State) -> tuple[str, bool]:
    """Its name, and whether no other minion has it."""
    minion = state.at((place["x"], place["y"]))
    name = minion.type.name if minion else ""
    return name, sum(each.type.name == name for each in state.minions()) == 1
