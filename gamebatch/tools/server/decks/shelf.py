"""The decks that a visitor can reach: the starter decks, and their own."""

import secrets
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple, Protocol

import orjson

from gamebatch.documents.document import Document
from gamebatch.documents.shapes import Shape
from gamebatch.documents.text import Json
from gamebatch.tools.server.decks.trials import Pairing
from gamebatch.tools.server.messages import RefusedError
from gamebatch.tools.server.site import Site


class DeckBuilder(Protocol):
    """What a game supplies if each player brings a deck. A deck is an object that only the game reads."""

    def starters(self) -> dict[str, Json]: ...

    def hero_name(self, deck: Json) -> str: ...

    def problems(self, deck: Json) -> list[str]:
        """Sentences that say why the deck cannot be played here."""

    def changed_cards(self, deck: Json) -> list[str]:
        """The names of the cards whose numbers are not those of their pack."""

    def header(self) -> dict[str, Json]:
        """What a scenario must say to be played by this server's rules."""

    def draft_shape(self) -> Shape[Json]:
        """It reads a deck that can be stored, whether or not it can be played here."""

    def script(self) -> str:
        """A module that exports `createCardPainter`."""

    def heroes(self) -> Json:
        """What that script needs to draw each hero, by its name."""

    def catalogue(self) -> list[Json]:
        """The cards and heroes that a deck can have."""

    def limits_text(self) -> str: ...

    def exported(self, name: str, deck: Json) -> Json: ...

    def imported(
        self, document: Document, name: str, most_decks: int
    ) -> tuple[list[tuple[str, Json]], list[str]]:
        """A file's named decks, and notes on what was left out or filled in."""

    def bots(self) -> list[str]: ...

    def pairing(self, decks: Sequence[Json], bot: str) -> Pairing:
        """The first deck against the others."""


class Shelved(NamedTuple):
    id: str
    name: str
    deck: Json
    # It counts the saves, so that a page cannot replace a save that it has not seen. A starter deck has 0.
    revision: int = 0


class Shelf:
    def __init__(self, site: Site, deck_rules: DeckBuilder) -> None:
        self._database = site.database
        self._limits = site.limits
        self._rules = deck_rules
        self._starters = {
            f"starter-{number}": Shelved(f"starter-{number}", name, deck)
            for number, (name, deck) in enumerate(deck_rules.starters().items(), 1)
        }
        # By id. The lobby asks often, and judging a large deck takes a millisecond.
        self._choices: dict[str, Json] = {}

    def choices(self, visitor_id: str) -> list[Json]:
        """The starter decks, and then the visitor's own."""
        rows = self._database.execute("SELECT id FROM decks WHERE visitor = ? ORDER BY rowid", (visitor_id,))
        ids = [*self._starters, *(row["id"] for row in rows)]
        for deck_id in ids:
            if deck_id not in self._choices:
                self._choices[deck_id] = self._choice(self.find(visitor_id, deck_id))
        return [self._choices[deck_id] for deck_id in ids]

    def playable(self, visitor_id: str, deck_id: str, allow_changed: bool = False) -> Json:
        """The deck with its name and header. Against another person, leave `allow_changed` out."""
        found = self.find(visitor_id, deck_id)
        if problems := self._rules.problems(found.deck):
            raise RefusedError(400, f'"{found.name}" cannot be played. {problems[0]}')
        if not allow_changed and (changed := self._rules.changed_cards(found.deck)):
            raise RefusedError(
                400,
                f'"{found.name}" has changed stats on {", ".join(changed)}, '
                "so it cannot be played against another person.",
            )
        return {**found.deck, "name": found.name, "header": self._rules.header()}

    def find(self, visitor_id: str, deck_id: str) -> Shelved:
        """Someone else's deck is refused just as one that does not exist."""
        if deck_id in self._starters:
            return self._starters[deck_id]
        row = self._database.execute(
            "SELECT name, deck, revision FROM decks WHERE visitor = ? AND id = ?", (visitor_id, deck_id)
        ).fetchone()
        if row is None:
            raise RefusedError(404, "You have no such deck. It may have been deleted.")
        return Shelved(deck_id, row["name"], orjson.loads(row["deck"]), row["revision"])

    def add(self, visitor_id: str, decks: list[tuple[str, Json]]) -> list[Shelved]:
        """Stores all of these named decks, or none. A name that is taken gets a number."""
        self._require_room(visitor_id, len(decks))
        added, taken = [], self._names(visitor_id)
        for wanted, deck in decks:
            numbered = (f"{wanted[: self._limits.name_length - len(str(n)) - 1]} {n}" for n in count(2))
            name = next(each for each in chain([wanted], numbered) if each.casefold() not in taken)
            taken.add(name.casefold())
            added.append(Shelved(secrets.token_hex(8), name, deck, 1))
        rows = [(each.id, visitor_id, each.name, self._stored(each.deck)) for each in added]
        with self._database:
            self._database.executemany("INSERT INTO decks VALUES (?, ?, ?, ?, 1)", rows)
        return added

    def replace(self, visitor_id: str, new: Shelved) -> Shelved:
        """`new` has the revision that it was made from."""
        self._require_unchanged(visitor_id, new.id, new.revision)
        if new.name.casefold() in self._names(visitor_id) - {self.find(visitor_id, new.id).name.casefold()}:
            raise RefusedError(400, f'There is a deck called "{new.name}" already. Pick another name.')
        with self._database:
            self._database.execute(
                "UPDATE decks SET name = ?, deck = ?, revision = revision + 1 WHERE id = ?",
                (new.name, self._stored(new.deck), new.id),
            )
        self._choices.pop(new.id, None)
        return new._replace(revision=new.revision + 1)

    def remove(self, visitor_id: str, deck_id: str, revision: int) -> None:
        self._require_unchanged(visitor_id, deck_id, revision)
        with self._database:
            self._database.execute("DELETE FROM decks WHERE id = ?", (deck_id,))
        self._choices.pop(deck_id, None)

    def _names(self, visitor_id: str) -> set[str]:
        return {choice["name"].casefold() for choice in self.choices(visitor_id)}

    def _choice(self, shelved: Shelved) -> Json:
        return {
            "id": shelved.id,
            "name": shelved.name,
            "hero": self._rules.hero_name(shelved.deck),
            "problem": next(iter(self._rules.problems(shelved.deck)), None),
            "isChanged": bool(self._rules.changed_cards(shelved.deck)),
            "isStarter": shelved.id in self._starters,
        }

    def _require_unchanged(self, visitor_id: str, deck_id: str, revision: int) -> None:
        if deck_id in self._starters:
            raise RefusedError(403, "A starter deck stays as it is. Save a copy of it.")
        if self.find(visitor_id, deck_id).revision != revision:
            raise RefusedError(409, "This deck was changed in another tab.")

    def _require_room(self, visitor_id: str, wanted: int) -> None:
        limits, counting = self._limits, "SELECT count(*) FROM decks"
        (own,) = self._database.execute(f"{counting} WHERE visitor = ?", (visitor_id,)).fetchone()
        if own + wanted > limits.decks_of_a_visitor:
            cause = f"You may keep {limits.decks_of_a_visitor} decks, and this would make {own + wanted}."
            raise RefusedError(400, f"{cause} Nothing was added.")
        if self._database.execute(counting).fetchone()[0] + wanted > limits.decks:
            raise RefusedError(400, f"This server keeps {limits.decks:,} decks at the most, and is full.")

    def _stored(self, deck: Json) -> str:
        content = orjson.dumps(deck)
        if len(content) > self._limits.deck_bytes:
            raise RefusedError(413, f"A deck may have {self._limits.deck_bytes:,} bytes of JSON at the most.")
        return content.decode()
