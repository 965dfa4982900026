"""Selectors in words, and the names that stand for what a text has already spoken of."""

import re
from abc import ABC, abstractmethod
from copy import copy
from typing import NamedTuple, Self

from gamebatch.documents.expressions import Binary, Constant, Expression, Not, Variable, parse
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.effects.scope import GROUPS, history_parts
from gamebatch.games.gwentstone.wording.nouns import OTHER, READER, Noun, Side, groups, history_noun

_PLURAL_VERBS = {"is": "are", "has": "have", "costs": "cost"}
_VERB = re.compile(r"(?:(?<=that )|(?<= or )|(?<= and ))(?:is|has|costs)\b")
_GENERAL_HEADS = ("card", "minion", "minion or hero")
# Their values are words of the language, and never a name or a group.
_NOT_SELECTORS = ("do", "as", "stat", "withStat", "type", "player", "by", "on", "of", "until", "comment")


class Name:
    """What a name of an effect is called. A text may first bring it in, as "an enemy minion"."""

    def __init__(self, later: str, noun: Noun | None = None, group: str = "") -> None:
        self.later = later
        self.noun = noun
        # The group that it comes from.
        self.group = group

    def mention(self, where: str = "in") -> str:
        noun, self.noun = self.noun, None
        return noun.one(where) if noun else self.later


class Claim(NamedTuple):
    """A condition, such as "this", "is", "frozen". `about` is the name that is its subject, if any."""

    subject: str
    verb: str
    rest: str
    about: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, self[:3]))


def mentioned(written: Json) -> set[str]:
    """The words of an effect that could be names or groups."""
    if isinstance(written, dict):
        is_place = "do" in written and "card" in written
        kept = (
            value
            for key, value in written.items()
            if key not in _NOT_SELECTORS and not (is_place and key == "to")
        )
        return mentioned(list(kept))
    if isinstance(written, list):
        return {word for part in written for word in mentioned(part)}
    return set(re.findall(r"(?<![\w.'])\w+", written)) if isinstance(written, str) else set()


def conjuncts(condition: Expression) -> list[Expression]:
    if isinstance(condition, Binary) and condition.symbol == "and":
        return [*conjuncts(condition.left), *conjuncts(condition.right)]
    return [condition]


def is_several(selector: Json) -> bool:
    """Whether it keeps a number of its group, and more than one."""
    cuts = [selector.get(key) for key in ("first", "last", "random")] if type(selector) is dict else []
    return any(cuts) and min(filter(None, cuts)) > 1


def possessive(words: str) -> str:
    return {"it": "its", "this": "this card's"}.get(words, f"{words}'s")


class Selections(ABC):
    def __init__(self) -> None:
        self.names = {"self": Name("this"), "it": Name("it"), "row": Name("that row")}
        # The player whose card it is, and the other, as the reader calls them.
        self.own, self.enemy = READER, OTHER

    @abstractmethod
    def claim(self, condition: Expression, holds: bool = True) -> Claim: ...

    @abstractmethod
    def value(self, amount: Expression, is_nested: bool = False) -> str: ...

    def naming(self, /, **names: Name) -> Self:
        """The same, in a part of the text that knows these names too."""
        inner = copy(self)
        inner.names = self.names | names
        return inner

    def is_alone_in(self, name: str, written: Json) -> bool:
        """Whether a part of a card speaks of nothing else that "it" could be taken for."""
        others = (mentioned(written) & {*self.names, *GROUPS, "chosen", "each"}) - {name, "it"}
        return not others and "'as':" not in repr(written)

    def side(self, player: str) -> Side:
        return self.own if player == "you" else self.enemy

    def group_of(self, selector: Json) -> str:
        """The group that a selection starts from."""
        while type(selector) is not str:
            selector = selector["from"]
        return self.names[selector].group or selector if selector in self.names else selector

    def noun(self, group: str) -> Noun | None:
        """None for what is always one thing."""
        if group == "row":
            return Noun("minion", place=self.names["row"].mention())
        if group in self.names:
            return None
        if past := history_parts(group):
            whose, event, span = past
            return history_noun(None if whose == "either" else self.side(whose), event, span)
        return groups(self.own, self.enemy).get(group)

    def single(self, name: str, where: str = "in") -> str:
        """What a name or a hero is called. Of a group, an expression reads the first."""
        if noun := self.noun(name):
            return f"the first {noun.words()}"
        if name in self.names:
            return self.names[name].mention(where)
        return {"ownHero": self.own.hero, "enemyHero": self.enemy.hero}.get(name, f"the {name}")

    def narrowed(self, noun: Noun, condition: Expression, name: str = "it") -> Noun:
        """The noun for those of whom a condition holds, which calls each by this name."""
        inner = self.naming(**{name: Name("it")})
        for part in conjuncts(condition):
            noun = _in_a_word(noun, part, name) or _with_clause(noun, inner.claim(part), name)
        return noun

    def filtered(self, selector: Json) -> Noun | None:
        """The noun of a selection that keeps all that fit, or None for any other."""
        if type(selector) is str:
            return self.noun(selector)
        if any(selector.get(key) is not None for key in ("most", "least", "first", "last", "random")):
            return None
        noun = self.filtered(selector["from"])
        return (
            self.narrowed(noun, parse(selector["where"]))
            if noun and selector.get("where") is not None
            else noun
        )

    def selection(self, selector: Json, where: str = "in") -> str:
        """Such as "each enemy minion" or "a random card in your hand"."""
        if noun := self.filtered(selector):
            return f"each {noun.words(where=where)}"
        if type(selector) is str:
            return self.single(selector, where)
        noun = self.filtered({"from": selector["from"], "where": selector.get("where")})
        if noun is None:
            return self._among_the_few(selector, where)
        if selector.get("random") and self.group_of(selector) == "allCards":
            noun = noun._replace(after=noun.after[1:])
        return self._cut_down(noun, selector, where)

    def _cut_down(self, noun: Noun, selector: Json, where: str) -> str:
        for key, extreme in (("most", "highest"), ("least", "lowest")):
            if selector.get(key) is not None:
                measure = self.value(parse(selector[key]), is_nested=True).removeprefix("its ")
                return f"the {noun.words(where=where, extreme=f'with the {extreme} {measure}')}"
        cuts = [(key, count) for key in ("first", "last", "random") if (count := selector.get(key))]
        key, count = cuts[0]
        if key == "random":
            noun = noun.described_as("random")
            return noun.one(where) if count == 1 else f"{count} {noun.words(True, where)}"
        if noun.place.endswith("deck") and not noun.after:
            key, where = {"first": "top", "last": "bottom"}[key], "of" if noun.head == "card" else where
        text = f"the {key} {f'{count} ' if count > 1 else ''}{noun.words(count > 1, where)}"
        for key, count in cuts[1:]:
            text = _some_of(key, count, text)
        return text

    def _among_the_few(self, selector: Json, where: str) -> str:
        """A selection from one thing, or from another that has been cut down."""
        text = self.selection(selector["from"], where)
        if selector.get("where") is not None:
            condition = self.claim(parse(selector["where"]))
            is_one = type(selector["from"]) is str
            text = f"{text} (if {condition})" if is_one else f"each of {text} (if {condition})"
        for key, extreme in (("most", "highest"), ("least", "lowest")):
            if selector.get(key) is not None:
                measure = self.value(parse(selector[key]), is_nested=True).removeprefix("its ")
                text = f"the one with the {extreme} {measure} among {text}"
        for key in ("first", "last", "random"):
            text = _some_of(key, selector[key], text) if selector.get(key) else text
        return text


def _some_of(key: str, count: int, text: str) -> str:
    if key == "random":
        return f"{'one' if count == 1 else count} at random of {text}"
    return f"the {key} {f'{count} ' if count > 1 else ''}of {text}"


def _in_a_word(noun: Noun, condition: Expression, name: str) -> Noun | None:
    """The noun with a condition that one word can say, such as "tank" or "frozen"."""
    head = ""
    match condition:
        case Variable(dotted) if dotted.partition(".")[0] == name:
            stat = dotted.partition(".")[2]
            if stat == "frozen":
                return noun.described_as(stat)
            head = (
                stat.removeprefix("tags.") if stat in ("minion", "tank") or stat.startswith("tags.") else ""
            )
        case Not(Variable(dotted)) if dotted == f"{name}.minion" and noun.head == "minion or hero":
            head = "hero"
        case Binary(">", Variable(dotted), Constant(0)) if dotted == f"{name}.wounds":
            return noun.described_as("damaged")
        case Binary("!=", Variable(one), Variable("self")) if one == name:
            return noun.described_as("other")
        case Binary("==", Variable(dotted), Constant(str(word))) if dotted in (
            f"{name}.kind",
            f"{name}.name",
        ):
            head = "environment card" if word == "environment" else word
    if head and noun.head == head:
        return noun
    is_narrower = noun.head in _GENERAL_HEADS and (
        noun.head != "minion" or not head.islower() or head == "tank"
    )
    return noun._replace(head=head) if head and is_narrower else None


def _with_clause(noun: Noun, claim: Claim, name: str) -> Noun:
    joint = (
        "and " if noun.after and noun.after[-1][0].startswith(("that", "with", "whose", "for", "and")) else ""
    )
    if (
        claim.about == name
        and claim.verb == "has"
        and not claim.rest.startswith(("not ", "attacked", "made"))
    ):
        return noun.followed_by(f"{joint}with {claim.rest}")
    if claim.about == name and claim.verb == "is" and claim.rest.startswith("in ") and not joint:
        return noun.followed_by(claim.rest)
    if claim.about == name:
        singular = str(claim._replace(subject=f"{joint}that"))
        return noun.followed_by(singular, _VERB.sub(lambda found: _PLURAL_VERBS[found[0]], singular))
    if claim.subject.startswith("its "):
        return noun.followed_by(f"{joint}whose {str(claim).removeprefix('its ')}")
    return noun.followed_by(f"(if {claim})")
