"""The changes to one card that `balance` can try: another value of a stat, or another card in its place."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import fold, show, suggestion
from gamebatch.games.gwentstone.bots.deals import Pool, Side
from gamebatch.games.gwentstone.cards.kinds import STAT_KEYS, with_stats
from gamebatch.games.gwentstone.engine.pieces import Card, CardType
from gamebatch.games.gwentstone.engine.ruleset import Ruleset

_STATS = {
    "mana": "mana",
    "cost": "mana",
    "attackDamage": "attackDamage",
    "attack": "attackDamage",
    "health": "health",
}
_MOST_VALUES = 50
_VALUES = re.compile(r"\s*([0-9]{1,9})\s*(?:\.\.\s*([0-9]{1,9})\s*)?")


class Change(NamedTuple):
    """What happens to every copy of a card on one side. With only `card`, nothing does."""

    card: str
    stat: str | None = None
    value: int | None = None
    swap: str | None = None

    def label(self) -> str:
        if self.swap:
            return f"{self.swap} instead"
        return f"{self.stat} {self.value}" if self.stat else "unchanged"

    def is_held_by(self, side: Side) -> bool:
        return any(card.type.name == self.card for card in (*side.deck, side.hero))

    def applied_to(self, side: Side, ruleset: Ruleset) -> Side:
        """Each card keeps its place, so the same shuffle deals the changed card where the old one was."""

        def changed(card: Card) -> Card:
            if card.type.name != self.card:
                return card
            if self.swap:
                return Card("", ruleset.cards[self.swap], ruleset.cards[self.swap].defaults)
            return Card("", card.type, with_stats(card.stats, {self.stat: self.value})) if self.stat else card

        return side._replace(deck=[changed(card) for card in side.deck], hero=changed(side.hero))


def read_changes(varied: Sequence[str], swapped: Sequence[str], pool: Pool) -> list[Change]:
    """The unchanged card, and then what --vary and --swap ask for. Raises ScenarioError."""
    changes = [change for text in varied for change in _variations(text, pool)]
    changes += [_swap(text, pool) for text in swapped]
    first, *others = dict.fromkeys(change.card for change in changes)
    if others:
        cause = f"one run changes one card, and this names {show(first)} and {show(others[0])}"
        raise file_error("--swap" if swapped else "--vary", cause)
    return [Change(first), *dict.fromkeys(changes)]


def _variations(text: str, pool: Pool) -> list[Change]:
    match = re.fullmatch(r"(.+)\.\s*(\w+)\s*=(.*)", text)
    if not match:
        raise file_error("--vary", f'expected a form such as "Goliath.mana=1..6", found {show(text)}')
    card = _held_card(match[1], pool, "--vary")
    known = [key for key in STAT_KEYS[card.kind] if key in _STATS]
    stat = next((key for word, key in _STATS.items() if fold(word) == fold(match[2])), None)
    if stat is None or stat not in known:
        cause = f"{show(card.name)} has no stat {show(match[2])} to vary; it has {', '.join(known)}"
        raise file_error("--vary", cause)
    values = _values(match[3])
    if stat == "health" and 0 in values:
        raise file_error("--vary", "health must be at least 1")
    return [Change(card.name, stat, value) for value in values]


def _values(text: str) -> list[int]:
    values: list[int] = []
    for part in text.split(","):
        match = _VALUES.fullmatch(part)
        if not match:
            raise file_error("--vary", f"expected numbers from 0 up, as in 1..6 or 1,3,5, found {show(text)}")
        low, high = int(match[1]), int(match[2] or match[1])
        if low > high:
            raise file_error("--vary", f"the range {low}..{high} is empty; write {high}..{low}")
        if len(values) + high - low >= _MOST_VALUES:
            raise file_error("--vary", f"give at most {_MOST_VALUES} values, since each plays all the games")
        values += range(low, high + 1)
    return values


def _swap(text: str, pool: Pool) -> Change:
    old_name, _, new_name = text.partition("=")
    if not old_name.strip() or not new_name.strip():
        raise file_error("--swap", f'expected a form such as "Goliath=Warden", found {show(text)}')
    old, new = _held_card(old_name, pool, "--swap"), _card(new_name, pool.ruleset, "--swap")
    if (old.kind == "hero") != (new.kind == "hero"):
        raise file_error("--swap", "a hero can be swapped only with a hero")
    if new.is_token:
        raise file_error("--swap", f"{show(new.name)} is a token, and tokens are never dealt")
    if new not in pool.ruleset.playable_cards():
        raise file_error("--swap", f"{show(new.name)} needs --edition classic")
    return Change(old.name, swap=new.name)


def _card(name: str, ruleset: Ruleset, flag: str) -> CardType:
    for card in ruleset.cards.values():
        if fold(card.name) == fold(name):
            return card
    raise file_error(flag, f"unknown card {show(name)}{suggestion(name, ruleset.cards)}")


def _held_card(name: str, pool: Pool, flag: str) -> CardType:
    card = _card(name, pool.ruleset, flag)
    dealt = [*pool.heroes.values(), *(held for deck in pool.decks.values() for held in deck)]
    if not any(held.type is card for held in dealt):
        where = "no game has the hero" if card.kind == "hero" else "no deck holds"
        raise file_error(flag, f"{where} {show(card.name)}, so changing it would change nothing")
    return card
