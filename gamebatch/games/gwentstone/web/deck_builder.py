"""GwentStone's side of the deck builder: its cards, its files and its trials."""

from collections.abc import Callable, Sequence

from gamebatch.documents.document import Document
from gamebatch.documents.records import Field, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import ListOf, Shape
from gamebatch.documents.text import Json, JsonPath, plural
from gamebatch.games.gwentstone.bots.contest import dealing_from
from gamebatch.games.gwentstone.bots.deals import Pool
from gamebatch.games.gwentstone.cards.kinds import STAT_FIELDS
from gamebatch.games.gwentstone.cards.packs import CARD_NAME
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, CardType, Unit
from gamebatch.games.gwentstone.scenarios.card_shapes import REPEATED
from gamebatch.games.gwentstone.view.board import piece_of
from gamebatch.games.gwentstone.view.rules_text import rules_text
from gamebatch.games.gwentstone.web import deck_files, deck_trials, gwentstone
from gamebatch.games.gwentstone.web.decks import DeckRules, plain
from gamebatch.system.assets import page_asset


class DeckBuilder(DeckRules):
    def draft_shape(self) -> Shape[Json]:
        return _Draft(self.most_cards)

    def script(self) -> str:
        return page_asset(__package__, "deck_cards.js")

    def heroes(self) -> Json:
        health = dict.fromkeys(("health", "baseHealth"), self.ruleset.settings.hero_health)
        heroes = (each for each in self.ruleset.cards.values() if each.kind == "hero")
        cards = (plain(hero).with_id(hero.name) for hero in heroes)
        return {card.id: piece_of(Unit(card, 1, HERO_ROW, -1), "hero") | health for card in cards}

    def catalogue(self) -> list[Json]:
        sources = (*self.ruleset.packs, *self.ruleset.plugins)
        packs = {card.name: source.name for source in sources for card in source.cards}
        cards = sorted(self.offered, key=lambda card: (card.kind == "hero", card.defaults.mana, card.name))
        return [self._listed(card, packs.get(card.name, self.ruleset.edition)) for card in cards]

    def limits_text(self) -> str:
        least, most, copies = self.limits
        sizes = plural(most, "card") if least == most else f"{least} to {most} cards"
        each = "any number" if copies >= most else f"at most {copies}"
        return f"A deck has {sizes}, with {each} of each."

    def exported(self, name: str, deck: Json) -> Json:
        return deck_files.exported(name, deck, self)

    def imported(
        self, document: Document, name: str, most_decks: int
    ) -> tuple[list[tuple[str, Json]], list[str]]:
        return deck_files.imported(document, name, self, most_decks)

    def bots(self) -> list[str]:
        """The one to offer first comes first."""
        return sorted(dealing_from(gwentstone(), Pool(self.ruleset, {}, {})).bots())

    def pairing(self, decks: Sequence[Json], bot: str) -> Callable[[int, int], tuple[float, float]]:
        return deck_trials.pairing(self, decks, bot).play

    def _listed(self, card: CardType, pack: str) -> Json:
        row = [f"{'front' if card.front else 'back'} row"] if card.is_minion else []
        return {
            "name": card.name,
            "kind": card.kind,
            "mana": card.defaults.mana,
            "pack": pack,
            "traits": [card.kind, *row, *sorted(card.tags)],
            "text": rules_text(card, self.ruleset),
            "piece": piece_of(Unit(plain(card), 1, HERO_ROW, -1), "hero" if card.kind == "hero" else "hand"),
        }


class _AnyCard(Shape[Json]):
    """A card of any pack, loaded or not."""

    def __init__(self, extras: dict[str, Field]) -> None:
        self._record = Record({"name": Field(CARD_NAME, required=True), **STAT_FIELDS, **extras}, closed=True)

    def read(self, value: Json, path: JsonPath, report: Report) -> Json:
        return (CARD_NAME if type(value) is str else self._record).read(value, path, report)


class _Draft(Shape[Json]):
    """A deck that can be stored. It may be unfinished, or need a pack that is not loaded."""

    def __init__(self, most_cards: int) -> None:
        self._most_cards = most_cards
        cards = Field(ListOf(_AnyCard(REPEATED), most=most_cards), required=True)
        self._record = Record({"hero": Field(_AnyCard({}), required=True), "cards": cards}, closed=True)

    def read(self, value: Json, path: JsonPath, report: Report) -> Json:
        deck = self._record.read(value, path, report)
        if deck is None or report.errors:
            return None
        size = sum(1 if type(card) is str else card.get("count", 1) for card in deck["cards"])
        if size > self._most_cards:
            report.error((*path, "cards"), f"there is room for {self._most_cards} cards here, not {size}")
        return deck
