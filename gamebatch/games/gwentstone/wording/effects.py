"""Effects in words. Each verb and control word has its own text, and makes it from a `Wording`'s phrases."""

from collections.abc import Mapping
from copy import copy
from typing import Any, Self

from gamebatch.documents.expressions import Binary, Constant, Variable, parse
from gamebatch.documents.text import Json, fold
from gamebatch.games.gwentstone.effects.scope import is_group
from gamebatch.games.gwentstone.wording.expressions import Expressions, rate_of
from gamebatch.games.gwentstone.wording.nouns import READER, Side, article, plural, third_person
from gamebatch.games.gwentstone.wording.selections import possessive

# The keys under which a verb or a control word first speaks of what it acts on.
_OBJECTS = ("target", "card", "with", "into", "hero", "in", "from")


def sentence(text: str) -> str:
    """Add a capital and a full stop."""
    stop = "" if text.endswith('."') else "."
    return f"{text[:1].upper()}{text[1:]}{stop}"


def steps_of(effect: Json) -> list[Json]:
    return [step for part in effect for step in steps_of(part)] if type(effect) is list else [effect]


class Wording(Expressions):
    """The phrases for the keys of one effect."""

    # The effect as its author wrote it, with the defaults of its parameters.
    written: Mapping[str, Json] = {}
    # The event of the trigger that it is in, if any.
    event = ""
    # Whether it surely happens in the turn of the player whose card it is.
    is_own_turn = False
    # Whether it must be put as something to do, as after "you may".
    is_order = False
    # Whether it is a part of another effect's sentence.
    is_nested = False

    def __init__(self, words: Mapping[str, Any]) -> None:
        """`words` has each verb and control word by its name."""
        super().__init__()
        self._words = {fold(name): word for name, word in words.items()}

    def but(self, **changes: object) -> Self:
        other = copy(self)
        vars(other).update(changes)
        return other

    def word(self, effect: Json) -> tuple[Any, Self]:
        """An effect's verb or control word, and the phrases for its keys."""
        word = self._words[fold(effect["do"])]
        given = {key: value for key, value in effect.items() if value is not None}
        return word, self.but(written=word.defaults() | given)

    def effect(self, effect: Json) -> str:
        """An effect or a list of them, with no capital and no last full stop."""
        steps, text, was_open = steps_of(effect), "", False
        for at, step in enumerate(steps):
            word, words = self.word(step)
            is_open = word.is_open_ended(words)
            part = (
                "do that again"
                if at and step == steps[at - 1] and not is_open
                else word.text(words.but(is_nested=True))
            )
            if self.is_nested and is_open and at < len(steps) - 1:
                part, is_open = f"({part})", False
            joint = (
                ". Then "
                if not self.is_nested and (was_open or is_open)
                else " and "
                if self.is_order
                else ", then "
            )
            text, was_open = f"{text}{joint}{part}" if at else part, is_open
        return text.replace('.". Then', '." Then') or "do nothing"

    def is_open(self, effect: Json) -> bool:
        """Whether what follows an effect's text could be taken for a part of it."""
        steps = [self.word(step) for step in steps_of(effect)]
        return bool(steps) and steps[-1][0].is_open_ended(steps[-1][1])

    def branches(self, otherwise: str, inner: Self | None = None) -> str:
        """The effect under "then", as `inner` words it, and any under "else" after these words."""
        inner = inner or self
        then = inner.effect(self.written["then"])
        if not steps_of(self.written.get("else", [])):
            return then
        then = f"({then})" if inner.is_open(self.written["then"]) else then
        return f"{then}; {otherwise}, {self.effect(self.written['else'])}"

    def leads_with(self, name: str, effect: Json) -> bool:
        """Whether an effect begins by acting on a name, so that its text can bring that in as it goes."""
        first: Json = next(iter(steps_of(effect)), {})
        for key in _OBJECTS:
            selector = first.get(key)
            while name == "row" and type(selector) is dict:
                selector = selector["from"]
            if selector == name and not (key == "from" and fold(first["do"]) == "choose" and name != "row"):
                return True
        return False

    def selector(self, key: str, where: str = "in") -> str:
        """Such as "each enemy minion". `where` is the preposition of a zone, or empty to leave that out."""
        return self.selection(self.written[key], where)

    def stat_of(self, key: str, stat: str) -> str:
        """Such as "its attack" or "the attack of each enemy minion"."""
        holder = self.selector(key)
        return f"{possessive(holder)} {stat}" if holder.count(" ") < 3 else f"the {stat} of {holder}"

    def is_card_name(self, key: str) -> bool:
        card = self.written[key]
        return type(card) is str and card not in self.names and not is_group(card)

    def expression(self, key: str) -> str:
        """Such as "your mana plus 1"."""
        return self.value(parse(self.written[key]))

    def condition(self, key: str) -> str:
        return str(self.claim(parse(self.written[key])))

    def keyword(self, key: str) -> str:
        """A word of the language in lower case, such as "attack"."""
        return fold(self.written[key])

    def player(self, key: str = "player") -> Side:
        return self.side(self.keyword(key))

    def is_negative(self, key: str) -> bool:
        return rate_of(parse(self.written[key])).factor < 0

    def quantity(self, key: str, noun: str, is_countable: bool = False, amid: str = "") -> str:
        """Such as "2 cards" or "damage equal to your mana", with no minus sign. `amid` follows the noun."""
        factor, rest = rate_of(parse(self.written[key]))
        size, several = abs(factor), plural(noun) if is_countable else noun
        each = rest and self.for_each(rest)
        if rest is None or each:
            number = article(noun) if is_countable and size == 1 else f"{size} {several}"
            return f"{number}{amid}{f' {each}' if each else ''}"
        if isinstance(rest, Variable) and rest.name == "amount" and size <= 2 and self.event != "emptyDraw":
            return f"{'twice ' if size == 2 else ''}that {'many' if is_countable else 'much'} {several}{amid}"
        return (
            f"{several}{amid} equal to {self.value(rest if size == 1 else Binary('*', Constant(size), rest))}"
        )

    def signed(self, key: str, stat: str) -> str:
        """Such as "+2 attack", or "+1 health for each other Beast"."""
        text, is_loss = self.quantity(key, stat), self.is_negative(key)
        if text[0].isdigit():
            return f"{'-' if is_loss else '+'}{text}"
        return f"{'a loss of' if is_loss else 'extra'} {text}"

    def does(self, subject: str, verb: str, rest: str) -> str:
        """Such as "this gains 1 attack", or as an order, "have this gain 1 attack"."""
        return f"have {subject} {verb} {rest}" if self.is_order else f"{subject} {third_person(verb)} {rest}"

    def player_does(self, side: Side, verb: str, rest: str) -> str:
        """Such as "draw a card" or "your opponent draws a card"."""
        return f"{verb} {rest}" if side is READER else self.does(side.who, verb, rest)
