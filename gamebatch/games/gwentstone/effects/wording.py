"""Putting checked effects into words, for rules text and prompts.

Each verb and control word has its own wording, and makes it from the phrases of a `Wording`.
"""

import re

from gamebatch.documents.expressions import (
    Binary,
    Call,
    Conditional,
    Constant,
    Expression,
    Not,
    Variable,
    parse,
)
from gamebatch.documents.text import Json, fold
from gamebatch.games.gwentstone.effects.scope import GROUPS, RICH_GROUPS
from gamebatch.games.gwentstone.effects.selectors import FACTS

_NAMES = {
    "self": "this card",
    "it": "it",
    "target": "the target",
    "subject": "that card",
    "source": "the card that did it",
    "chosen": "the chosen one",
    "each": "that one",
}
_TRAITS = {
    "minion": "a minion",
    "tank": "a tank",
    "front": "of the front row",
    "frozen": "frozen",
    "spent": "spent",
    "inFront": "in a front row",
    "untargetable": "untargetable",
    "doubleAttack": "able to attack twice",
    "cannotAttack": "unable to attack",
}
_STAT_NOUNS = {"attacks": "number of attacks made", "wounds": "missing health"}
_OPERATORS = {
    "+": "plus",
    "-": "minus",
    "*": "times",
    "//": "divided by",
    "%": "modulo",
    "==": "is",
    "!=": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
    "and": "and",
    "or": "or",
}


class Wording:
    """The phrases for the keys of one effect."""

    def __init__(self, written: dict[str, Json]) -> None:
        # The effect as its author wrote it, with the defaults of its parameters.
        self.written = written

    def selector(self, key: str) -> str:
        """Such as "each enemy minion"."""
        return selector_text(self.written[key])

    def card(self, key: str) -> str:
        """A card's name, or a selection."""
        card = self.written[key]
        return card if type(card) is str and card[:1].isupper() else self.selector(key)

    def one_of(self, key: str) -> str:
        """One member of a selection, such as "an enemy minion"."""
        text = self.selector(key)
        if not text.startswith("each "):
            return f"one of {text}" if _is_new_to_prompts(self.written[key]) else text
        noun = text.removeprefix("each ")
        return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"

    def expression(self, key: str) -> str:
        """Such as "your mana plus 1"."""
        return expression_text(self.written[key])

    def keyword(self, key: str) -> str:
        """A word of the language in lower case, such as "attack"."""
        return fold(self.written[key])

    def quantity(self, key: str, noun: str, plural: str = "") -> str:
        """Such as "2 cards" or "cards equal to your mana". `plural` is the noun's plural ending."""
        return _quantity_text(parse(self.written[key]), noun, plural)

    def is_negative(self, key: str) -> bool:
        """Whether an amount is written with a minus sign in front."""
        return _without_minus(parse(self.written[key])) is not None

    def magnitude(self, key: str, noun: str, plural: str = "") -> str:
        """Like `quantity`, with no minus sign in front."""
        amount = parse(self.written[key])
        return _quantity_text(_without_minus(amount) or amount, noun, plural)

    def signed(self, key: str, noun: str) -> str:
        """Such as "+2 attack", or "+1 health for each other Beast"."""
        sign = "-" if self.is_negative(key) else "+"
        size, per = self.rate(key)
        return f"{sign}{size} {noun}{per}"

    def rate(self, key: str) -> tuple[str, str]:
        """An amount with no minus sign, as a size and what that is for, such as "2" and " for each enemy"."""
        amount = parse(self.written[key])
        match _without_minus(amount) or amount:
            case Call("count", counted):
                return "1", f" for {_counted_text(counted)}"
            case Binary("*", Constant(size), Call("count", counted)):
                return str(size), f" for {_counted_text(counted)}"
            case Constant(size):
                return str(size), ""
            case other:
                return f"({_tree_text(other)})", ""

    def is_opponent(self, key: str) -> bool:
        """Whether a key that names a player names the opponent."""
        return key in self.written and self.keyword(key) == "opponent"

    def player_does(self, action: str, what: str) -> str:
        """Such as "draw 1 card" or "the opponent draws 1 card", by the key "player"."""
        return f"the opponent {action}s {what}" if self.is_opponent("player") else f"{action} {what}"

    def label(self) -> str:
        """The name under "as" in brackets, if it is one of the author's own."""
        name = self.written.get("as")
        return "" if name is None or name in _NAMES else f" (the {name})"


def sentence(text: str) -> str:
    """Add a capital and a full stop."""
    stop = "" if text.endswith('."') else "."
    return f"{text[:1].upper()}{text[1:]}{stop}"


def _without_minus(amount: Expression) -> Expression | None:
    """Return what follows an amount's leading minus sign, or None if it has none."""
    match amount:
        case Constant(int(number)) if number < 0:
            return Constant(-number)
        case Binary("-", Constant(0), operand):
            return operand
    return None


def _quantity_text(amount: Expression, noun: str, plural: str) -> str:
    if not isinstance(amount, Constant):
        return f"{noun}{plural} equal to {_tree_text(amount)}"
    return f"1 {noun}" if amount.value == 1 else f"{amount.value} {noun}{plural}"


def _is_new_to_prompts(selector: Json) -> bool:
    """Whether a selector starts from a group of section 10. The others' wording is pinned by references."""
    return selector in RICH_GROUPS if type(selector) is str else _is_new_to_prompts(selector["from"])


def _with_noun(group: str, condition: Expression) -> str:
    """A group and a condition on it, such as "each tank in your deck" if one noun says that."""
    match condition:
        case Variable("it.minion" | "it.tank" as name):
            noun = name.removeprefix("it.")
        case Variable(name) if name.startswith("it.tags."):
            noun = name.removeprefix("it.tags.")
        case Binary("==", Variable("it.kind"), Constant(str(kind))):
            noun = kind
        case _:
            noun = ""
    found = re.fullmatch(r"(each [a-z ]*?)(?:card|minion)((?: in .*| from .*)?)", group)
    if noun and found and " where " not in group:
        return f"{found[1]}{noun}{found[2]}"
    return f"{group} where {_tree_text(condition)}"


def _counted_text(arguments: list[Expression]) -> str:
    group = _tree_text(arguments[0])
    return _with_noun(group, arguments[1]) if arguments[1:] else group


def _plural(group: str) -> str | None:
    """Such as "spells in your deck" for "each spell in your deck", if the noun is a usual one."""
    found = re.fullmatch(r"each ((?:other |friendly |enemy )*(?:card|minion|spell|secret|tank))( .*)?", group)
    return f"{found[1]}s{found[2] or ''}" if found else None


def selector_text(selector: Json, is_brief: bool = False) -> str:
    if type(selector) is str:
        return GROUPS[selector].text if selector in GROUPS else _NAMES.get(selector, f"the {selector}")
    text = selector_text(selector["from"])
    if type(selector["from"]) is not str:
        text = f"each one of ({text})"
    is_brief = is_brief or _is_new_to_prompts(selector)
    if selector.get("where") is not None:
        condition = parse(selector["where"])
        text = _with_noun(text, condition) if is_brief else f"{text} where {_tree_text(condition)}"
    for key, extreme in (("most", "highest"), ("least", "lowest")):
        if selector.get(key) is not None:
            measure = expression_text(selector[key]).removeprefix("its ")
            text = f"the {text.removeprefix('each ')} with the {extreme} {measure}"
    for key in ("first", "last"):
        if (count := selector.get(key)) is not None:
            kept = text.removeprefix("each ") if count == 1 else f"{count} {_plural(text) or f'of {text}'}"
            text = f"the {key} {kept}"
    if selector.get("random") is not None:
        count = selector["random"]
        if count > 1 and is_brief and (several := _plural(text)):
            return f"{count} different random {several}"
        text = f"a random {text.removeprefix('each ')}" if count == 1 else f"{count} at random of {text}"
    return text


def expression_text(source: Json) -> str:
    return _tree_text(parse(source))


def _tree_text(tree: Expression, nested: bool = False) -> str:
    match tree:
        case Constant(value):
            return str(value).lower() if type(value) is bool else str(value)
        case Variable(dotted):
            return _name_text(dotted)
        case Not(operand):
            return f"not ({_tree_text(operand)})"
        case Conditional(test, then, otherwise):
            return f"({_tree_text(then)} if {_tree_text(test)}, else {_tree_text(otherwise)})"
        case Call("count", [Variable(group), *condition]):
            where = "".join(f" where {_tree_text(test)}" for test in condition)
            text = f"the count of {selector_text(group)}{where}"
            return f"({text})" if nested and where else text
        case Call("sum", [Variable(group), term]):
            text = f"the sum, over {selector_text(group)}, of {_tree_text(term, nested=True)}"
            return f"({text})" if nested else text
        case Call(function, arguments):
            extreme = "least" if function == "min" else "greatest"
            parts = (_tree_text(argument, nested=isinstance(argument, Call)) for argument in arguments)
            text = f"the {extreme} of {' and '.join(parts)}"
            return f"({text})" if nested else text
        case Binary("==", Variable(name), Constant(0)) if name.endswith(".attacks"):
            return f"{_name_text(name.removesuffix('.attacks'))} has not attacked"
        case Binary(symbol, left, right):
            text = f"{_tree_text(left, nested=True)} {_OPERATORS[symbol]} {_tree_text(right, nested=True)}"
            return f"({text})" if nested else text


def _name_text(dotted: str) -> str:
    if dotted in FACTS:
        return FACTS[dotted].text
    group, _, stat = dotted.partition(".")
    if not stat:
        return selector_text(group)
    holder = selector_text(group).replace("each ", "the first ", 1)
    if stat.startswith("tags."):
        return f"{holder} is tagged {stat.removeprefix('tags.')}"
    if stat in _TRAITS:
        return f"{holder} is {_TRAITS[stat]}"
    noun = f"{stat.removeprefix('counters.')} counters" if stat.startswith("counters.") else stat
    noun = _STAT_NOUNS.get(noun, noun)
    if group == "source":
        return f"the {noun} of {holder}"
    return f"its {noun}" if group == "it" else f"{holder}'s {noun}"
