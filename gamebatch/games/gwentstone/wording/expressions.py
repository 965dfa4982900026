"""Amounts and conditions in words."""

import re
from typing import NamedTuple

from gamebatch.documents.expressions import Binary, Call, Conditional, Constant, Expression, Not, Variable
from gamebatch.games.gwentstone.effects.scope import history_parts
from gamebatch.games.gwentstone.wording.nouns import DEEDS, SPANS, Noun, article
from gamebatch.games.gwentstone.wording.selections import Claim, Selections, possessive

_TRAITS = {
    "minion": "a minion",
    "tank": "a tank",
    "front": "a front-row minion",
    "frozen": "frozen",
    "spent": "spent",
    "inFront": "in a front row",
    "untargetable": "untargetable",
    "doubleAttack": "able to attack twice",
    "cannotAttack": "unable to attack",
}
_STAT_NOUNS = {"attacks": "number of attacks", "wounds": "missing health", "mana": "printed cost"}
_ARITHMETIC = {"+": "plus", "-": "minus", "*": "times", "//": "divided by", "%": "modulo"}
_COMPARISONS = {
    "==": "",
    "!=": "not ",
    "<": "less than ",
    "<=": "at most ",
    ">": "more than ",
    ">=": "at least ",
}
_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_TOTALS = {"damaged": "damage taken by", "dealtDamage": "damage dealt by", "healed": "health restored to"}
_POINTS = ("the damage", "the health", "the mana")


class Rate(NamedTuple):
    """An amount as a number times what is left of it, if anything."""

    factor: int
    rest: Expression | None


def rate_of(amount: Expression) -> Rate:
    match amount:
        case Constant(int(number)):
            return Rate(number, None)
        case Binary("-", Constant(0), operand):
            factor, rest = rate_of(operand)
            return Rate(-factor, rest)
        case Binary("*", left, right):
            one, other = rate_of(left), rate_of(right)
            if one.rest is None or other.rest is None:
                return Rate(one.factor * other.factor, one.rest or other.rest)
        case Conditional(test, then, Constant(0)) if rate_of(then).rest is None:
            return Rate(rate_of(then).factor, Conditional(test, Constant(1), Constant(0)))
    return Rate(1, amount)


class Expressions(Selections):
    # What an event's `amount` is called.
    amount = "the amount"
    # Whether the text is about its own card being played, which the history then holds too.
    is_being_played = False

    def for_each(self, amount: Expression) -> str | None:
        """Such as "for each enemy minion", if the amount counts something."""
        match amount:
            case Call("count", [Variable(group), *conditions]) if noun := self._counted(group, conditions):
                return f"for each {noun.words()}"
            case Conditional(test, Constant(1), Constant(0)):
                return f"if {self.claim(test)}"
            case Call("sum", [Variable(group), _]) if history_parts(group) and (
                total := self.value(amount)
            ).startswith(_POINTS):
                return f"for each point of {total.removeprefix('the ')}"
            case Variable(dotted) if ".counters." in dotted:
                holder, _, kind = dotted.partition(".counters.")
                return f"for each {kind} counter on {self.single(holder)}"
            case Call("min", [counted, Constant(most)] | [Constant(most), counted]) if each := self.for_each(
                counted
            ):
                return f"{each} (counting up to {most})"
        return None

    def _counted(self, group: str, conditions: list[Expression]) -> Noun | None:
        noun = self.noun(group)
        return self.narrowed(noun, conditions[0]) if noun and conditions else noun

    def value(self, amount: Expression, is_nested: bool = False) -> str:
        match amount:
            case Constant(constant):
                return str(constant).lower() if type(constant) is bool else str(constant)
            case Variable(dotted) if not _is_a_condition(dotted):
                return self._variable(dotted)
            case Call("count", [Variable(group), *conditions]) if noun := self._counted(group, conditions):
                text = f"the number of {noun.words(True)}"
                return f"({text})" if is_nested and conditions and noun.after else text
            case Call("sum", [Variable(group), term]) if noun := self.noun(group):
                return self._total(group, noun, term)
        text = self._worked_out(amount)
        return f"({text})" if is_nested else text

    def _worked_out(self, amount: Expression) -> str:
        match amount:
            case Binary("-", Constant(0), operand):
                return f"minus {self.value(operand, True)}"
            case Binary("*", Constant(2), operand) | Binary("*", operand, Constant(2)):
                return f"twice {self.value(operand, True)}"
            case Binary("//", operand, Constant(2)):
                return f"half {self.value(operand, True)}, rounded down"
            case Binary(symbol, left, right) if symbol in _ARITHMETIC:
                return f"{self.value(left, True)} {_ARITHMETIC[symbol]} {self.value(right, True)}"
            case Conditional(test, then, otherwise):
                return (
                    f"{self.value(then, True)} if {self.claim(test)}, or else {self.value(otherwise, True)}"
                )
            case Call("min" | "max" as function, [operand, Constant(limit)] | [Constant(limit), operand]):
                return (
                    f"{self.value(operand, True)}, but at {'most' if function == 'min' else 'least'} {limit}"
                )
            case Call("min" | "max" as function, operands):
                parts = " and ".join(self.value(operand, True) for operand in operands)
                return f"the {'lowest' if function == 'min' else 'highest'} of {parts}"
            case Call(function, [Variable(name), *terms]):
                # It counts one thing, which may be there or not.
                there = f"there is {self.single(name)}"
                if function == "count":
                    return f"1 if {' and '.join([there, *map(str, map(self.claim, terms))])}, or else 0"
                return f"{self.value(terms[0], True)} if {there}, or else 0"
        return f"whether {self.claim(amount)}"

    def _total(self, group: str, noun: Noun, term: Expression) -> str:
        match term:
            case Conditional(test, kept, Constant(0)):
                return self._total(group, self.narrowed(noun, test), kept)
            case Variable("it.amount") if (past := history_parts(group)) and past[1] in _TOTALS:
                return f"the {_TOTALS[past[1]]} {noun._replace(happening='').words(True)} {SPANS[past[2]]}"
            case Variable("it.amount") if "gained mana" in noun.happening:
                return f"the mana that {noun.happening.replace('gained mana', 'gained')}"
            case Variable(dotted) if dotted.startswith("it."):
                return f"the total {self._variable(dotted).removeprefix('its ')} of {noun.words(True)}"
        return f"the total, for each {noun.words()}, of {self.value(term, True)}"

    def _variable(self, dotted: str) -> str:
        name, _, stat = dotted.partition(".")
        if name in ("you", "opponent"):
            whose = self.side(name).whose
            return f"{whose} mana" if stat == "mana" else f"the number of cards in {whose} deck"
        facts = {"round": "the round's number", "amount": self.amount, "thisRow": "this row"}
        if dotted in facts and dotted not in self.names:
            return facts[dotted]
        if not stat:
            return self.single(name)
        if stat.startswith("counters."):
            return f"the number of {stat.removeprefix('counters.')} counters on {self.single(name)}"
        holder, noun = self.single(name), _STAT_NOUNS.get(stat, stat)
        return f"{possessive(holder)} {noun}" if holder.count(" ") < 3 else f"the {noun} of {holder}"

    def claim(self, condition: Expression, holds: bool = True) -> Claim:
        """A condition, or with `holds` false its opposite."""
        match condition:
            case Not(operand):
                return self.claim(operand, not holds)
            case Binary("and" | "or" as symbol, left, right):
                return self._joined(symbol, left, right, holds)
            case Binary(symbol, Constant() as left, right) if not isinstance(right, Constant):
                return self.claim(Binary(_MIRRORED.get(symbol, symbol), right, left), holds)
            case Binary(symbol, left, right):
                return self._compared(left, symbol if holds else _OPPOSITE[symbol], right)
            case Variable("yourTurn"):
                return Claim("it", "is", f"{(self.own if holds else self.enemy).whose} turn")
            case Variable(dotted):
                name, _, stat = dotted.partition(".")
                trait = article(stat.removeprefix("tags.")) if stat.startswith("tags.") else _TRAITS[stat]
                return Claim(self.single(name), "is", trait if holds else f"not {trait}", name)
            case Conditional(test, then, otherwise):
                one, other = Binary("and", test, then), Binary("and", Not(test), otherwise)
                return self.claim(Binary("or", one, other), holds)
        return Claim(self.value(condition), "holds" if holds else "does not hold", "")

    def _joined(self, symbol: str, left: Expression, right: Expression, holds: bool) -> Claim:
        word = symbol if holds else {"and": "or", "or": "and"}[symbol]
        one, other = self.claim(left, holds), self.claim(right, holds)
        is_mixed = [_has_another_connective(tree, symbol) for tree in (left, right)]
        if one.about and one.about == other.about and one.verb and not any(is_mixed):
            if one.verb == other.verb and not one.rest.startswith("not "):
                return one._replace(rest=f"{one.rest} {word} {other.rest}")
            return one._replace(verb="", rest=f"{one.verb} {one.rest} {word} {other._replace(subject='')!s}")
        parts = (
            f"({claim})" if mixed else str(claim) for claim, mixed in zip((one, other), is_mixed, strict=True)
        )
        return Claim("", f" {word} ".join(parts), "")

    def _compared(self, left: Expression, symbol: str, right: Expression) -> Claim:
        negation = "not " if symbol == "!=" else ""
        match left, right:
            case Call("count", [Variable(group), *conditions]), Constant(int(number)) if self.noun(group):
                return self._how_many(group, conditions, symbol, number)
            case Variable(dotted), Constant(int(number)) if claim := self._how_much(dotted, symbol, number):
                return claim
            case Variable(dotted), Constant(str(word)) if dotted.endswith((".kind", ".name")):
                name, _, stat = dotted.partition(".")
                return Claim(
                    self.single(name), "is", negation + (article(word) if stat == "kind" else word), name
                )
            case Variable(one), Variable(other) if "." not in one and (one in self.names or self.noun(one)):
                return Claim(self.single(one), "is", negation + self._variable(other), one)
            case Variable(one), Variable(other) if claim := self._likened(one, symbol, other):
                return claim
        return Claim(self.value(left, True), "is", _COMPARISONS[symbol] + self.value(right, True))

    def _likened(self, one: str, symbol: str, other: str) -> Claim | None:
        """Two cards that are compared in one stat."""
        (name, _, stat), (other_name, _, other_stat) = one.partition("."), other.partition(".")
        if stat == "row" and symbol in ("==", "!=") and (other == "thisRow" or other_stat == stat):
            row = (
                "this row"
                if other_name in ("self", "thisRow")
                else f"the same row as {self.single(other_name)}"
            )
            return Claim(self.single(name), "is", f"{'in' if symbol == '==' else 'not in'} {row}", name)
        if stat == other_stat and stat in ("attack", "health") and symbol in ("<", ">"):
            subject, how = self.single(name), "more" if symbol == ">" else "less"
            return Claim(subject, "has", f"{how} {stat} than {self.single(other_name)}", name)
        return None

    def _how_much(self, dotted: str, symbol: str, number: int) -> Claim | None:
        name, _, stat = dotted.partition(".")
        size = _size(symbol, number, "less")
        if name in ("you", "opponent"):
            side = self.side(name)
            if stat == "mana":
                return Claim(side.does("have"), "", f"{size} mana")
            if size in ("no", "1 or more"):
                return Claim(f"{side.whose} deck", "is", "empty" if size == "no" else "not empty")
            return Claim(f"{side.whose} deck", "has", _so_many(Noun("card"), symbol, number))
        if stat in ("wounds", "attacks") and size in ("no", "1 or more"):
            verb, done = ("is", "damaged") if stat == "wounds" else ("has", "attacked")
            return Claim(self.single(name), verb, f"not {done}" if size == "no" else done, name)
        if stat in ("attack", "health"):
            return Claim(self.single(name), "has", f"{size} {stat}", name)
        if stat == "mana":
            return Claim(self.single(name), "costs", "0" if size == "no" else size, name)
        if stat.startswith("counters."):
            counter = Noun("counter", (stat.removeprefix("counters."),))
            return Claim(self.single(name), "has", _so_many(counter, symbol, number), name)
        return None

    def _how_many(self, group: str, conditions: list[Expression], symbol: str, number: int) -> Claim:
        whose, event, span = history_parts(group) or ("", "", "")
        if event in DEEDS and whose != "either":
            noun = (
                self.narrowed(Noun(DEEDS[event][0]), conditions[0]) if conditions else Noun(DEEDS[event][0])
            )
            if self.is_being_played and group == "you.played.thisTurn" and not conditions and number > 0:
                noun, number = noun.described_as("other"), number - 1
            what = _so_many(noun, symbol, number)
            return Claim(self.side(whose).does("have"), DEEDS[event][1], f"{what} {SPANS[span]}")
        counted = self._counted(group, conditions)
        assert counted
        is_one = _size(symbol, number, "fewer") in ("1 or more", "exactly 1")
        if event == "died":
            what = _so_many(counted._replace(after=counted.after[1:]), symbol, number)
            return Claim(what, "has" if is_one else "have", f"died {SPANS[span]}")
        if counted.happening:
            size, text = _size(symbol, number, "fewer"), counted.words().removeprefix("time ")
            if size == "no":
                return Claim(
                    "", re.sub(r"^an? ", "no ", text) if counted.head else f"it is not so that {text}", ""
                )
            return Claim("", text, {"1 or more": "", "exactly 1": "exactly once"}.get(size, f"{size} times"))
        if group in ("hand", "enemyHand"):
            side = self.side("you" if group == "hand" else "opponent")
            return Claim(side.does("hold"), "", _so_many(counted._replace(place=""), symbol, number))
        for side in (self.own, self.enemy):
            if side.adjective in counted.before:
                counted = counted._replace(
                    before=tuple(each for each in counted.before if each != side.adjective)
                )
                return Claim(side.does("have"), "", _so_many(counted, symbol, number))
        return Claim("there", "is" if is_one else "are", _so_many(counted, symbol, number))


def _is_a_condition(dotted: str) -> bool:
    stat = dotted.partition(".")[2]
    return dotted == "yourTurn" or stat in _TRAITS or stat.startswith("tags.")


def _has_another_connective(tree: Expression, symbol: str) -> bool:
    if isinstance(tree, Not):
        return isinstance(tree.operand, Binary | Not) and _has_another_connective(tree.operand, "")
    is_connective = isinstance(tree, Binary) and tree.symbol in ("and", "or") and tree.symbol != symbol
    return is_connective or isinstance(tree, Conditional)


def _size(symbol: str, number: int, less: str) -> str:
    """Such as "3 or more". What is compared is never below 0, apart from the health of the dead."""
    symbol, number = {">": (">=", number + 1), "<": ("<=", number - 1)}.get(symbol, (symbol, number))
    if number == 0 and symbol != ">=":
        return "1 or more" if symbol == "!=" else "no"
    sizes = {">=": f"{number} or more", "<=": f"{number} or {less}", "==": f"exactly {number}"}
    return sizes.get(symbol, f"more or {less} than {number}")


def _so_many(noun: Noun, symbol: str, number: int) -> str:
    size = _size(symbol, number, "fewer")
    return noun.one() if size == "1 or more" else f"{size} {noun.words(size != 'exactly 1')}"
