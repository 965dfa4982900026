"""A trigger as a sentence."""

import re
from collections.abc import Mapping

from gamebatch.documents.expressions import Binary, Expression, Variable, parse
from gamebatch.documents.text import Json, fold
from gamebatch.games.gwentstone.effects.event_types import EVENT_TYPES, default_filter
from gamebatch.games.gwentstone.wording.effects import Wording, sentence, steps_of
from gamebatch.games.gwentstone.wording.events import PHRASES, event_of, how_often, within
from gamebatch.games.gwentstone.wording.nouns import Noun, third_person
from gamebatch.games.gwentstone.wording.selections import Name, conjuncts, possessive

_TRIGGER_KINDS = {
    "died": "death",
    "placed": "placing",
    "turnEnd": "end-of-turn",
    "turnStart": "start-of-turn",
}
_ONLY_ONCE = ("placed", "summoned", "died", "drawn", "discarded")


def ordinal(number: int) -> str:
    names = {2: "second", 3: "third", 4: "fourth", 5: "fifth"}
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return names.get(number, f"{number}{ending}")


def can_precede_a_moment(effect: str) -> bool:
    """Whether "at the end of the turn" would be read rightly after it."""
    return not re.search(r'[,:"]| (until|at the|for each|this turn|this game|if)\b', effect)


class TriggerText:
    def __init__(self, written: Mapping[str, Json], words: Wording, holder: str) -> None:
        """`holder` is "card", "secret" or "effect"."""
        self.written = {key: value for key, value in written.items() if value is not None}
        self.holder = holder
        self.event = event_of(written["on"])
        self.type, self.phrase = EVENT_TYPES[self.event], PHRASES[self.event]
        self.of = next(
            each
            for each in self.type.filters
            if fold(each) == fold(written.get("of") or default_filter(self.event))
        )
        self.words = within(words, self.event).but(
            is_being_played=(self.event, self.of) == ("placed", "self"),
            is_own_turn=(self.event, self.of) in (("placed", "self"), ("turnStart", "you")),
        )
        # The name of what the event is about, and the conditions that its clause does not say.
        self.name = "card" if self.phrase.card else "subject"
        self.conditions = conjuncts(parse(written["if"])) if "if" in self.written else []
        self.noun = self._noun()
        self.link = self._link()
        self._find_the_pronoun()

    def _noun(self) -> Noun | None:
        """What the event is about, if that is not always the same thing."""
        own, enemy = self.words.own.adjective, self.words.enemy.adjective
        nouns = {
            "friendlyMinion": Noun("minion", (own,)),
            "otherFriendlyMinion": Noun("minion", ("other", own)),
            "enemyMinion": Noun("minion", (enemy,)),
            "anyMinion": Noun("minion"),
            "anyone": Noun("minion or hero"),
        }
        noun = Noun(self.phrase.card) if self.phrase.card and self.of != "self" else nouns.get(self.of)
        # "first" counts the events that a condition would leave out.
        for condition in list(self.conditions) if noun and not self.written.get("first") else ():
            if noun and self.words.claim(condition).about == self.name:
                noun = self.words.narrowed(noun, condition, self.name)
                self.conditions.remove(condition)
        return noun

    def _link(self) -> str:
        """Such as " by this", for a condition that says which the event's other unit must be."""
        for condition in self.conditions if not self.written.get("first") else ():
            match condition:
                case Binary("==", Variable(name), Variable(other)) if (
                    name == self.type.other and "." not in other
                ):
                    self.conditions.remove(condition)
                    return " ".join(["", self.phrase.link, self.words.single(other)]).replace("  ", " ")
        return ""

    def _find_the_pronoun(self) -> None:
        words = self.words
        effect = [self.written["effect"], self.written.get("if") if self.conditions else None]
        name = "self" if self.of == "self" or "in" in self.written else self.name
        group = "enemyMinions" if self.of == "enemyMinion" else ""
        if self.noun:
            words = words.naming(**{self.name: Name(f"that {self.noun.head}", group=group)})
        elif not self.type.is_of_player or self.of != "either":
            fixed = {"self": "self", "you": "ownHero", "opponent": "enemyHero"}.get(self.of, self.of)
            words = words.naming(
                **{"card" if self.phrase.card and self.of == "self" else "subject": Name(words.single(fixed))}
            )
        # Something that the trigger's own clause speaks of could be taken for "it".
        is_last_named = bool(self.noun) != (name == "self") and not self.link
        if name == "self":
            is_last_named &= not self.type.is_before and (self.of == "self" or not self.type.has_subject)
        if is_last_named and words.is_alone_in(name, effect):
            words = words.naming(**{name: Name("it", group=group if name == "subject" else "")})
        self.own_name, self.words = self.words.single("self"), words

    def clause(self, count: int = 1) -> str:
        """Such as "an enemy minion is placed"."""
        words, verb, noun = self.words, self.phrase.verb, self.noun
        thing = self.own_name if self.of == "self" else ""
        placer = words.enemy if self.of == "enemyMinion" else words.own
        is_placing = self.event == "placed" and self.of != "anyMinion" and (noun or self.own_name == "this")
        if noun:
            if is_placing:
                noun = noun._replace(before=tuple(word for word in noun.before if word != placer.adjective))
            thing = noun.one() if count == 1 else f"{count} {noun.words(True)}"
        if self.event == "condition":
            return " and ".join(self._claims())
        if is_placing:
            return f"{placer.does('place')} {thing}"
        if self.type.is_of_player:
            first, _, rest = verb.partition(" ")
            who = (
                f"a player {third_person(first)}"
                if self.of == "either"
                else words.side("opponent" if self.of == "opponent" else "you").does(first)
            )
            return " ".join(filter(None, [who, rest, thing])) + self.link
        thing = thing or words.single(self.of)
        if self.event in ("triggered", "wouldTrigger"):
            thing = f"{possessive(thing)} {self._kind_of_trigger()}"
        return f"{thing} {verb}{self.link}"

    def _kind_of_trigger(self) -> str:
        event = event_of(self.written["trigger"]) if "trigger" in self.written else ""
        return f"{_TRIGGER_KINDS.get(event, repr(event) if event else '')} trigger".lstrip()

    def _claims(self) -> list[str]:
        claims = (str(self.words.claim(each)) for each in self.conditions)
        return [
            f"({claim})" if len(self.conditions) > 1 and _is_a_choice(each) else claim
            for each, claim in zip(self.conditions, claims, strict=True)
        ]

    def when(self) -> str:
        once, every, written = self.written.get("once"), self.written.get("every", 1), self.written
        is_once = once or self.holder == "secret"
        nth = f"{'the' if is_once else 'every'} {ordinal(every)}" if every > 1 else ""
        if not self.type.has_subject and self.event != "condition":
            whose = "each" if self.of == "either" else self.words.side(self.of).whose
            moment = self.phrase.verb.format(whose)
            if nth:
                edge, period = ("end" if self.event == "turnEnd" else "start"), moment.rpartition(" ")[2]
                return (
                    f"at the {edge} of {nth} one of {'the' if whose == 'each' else whose} {period}s to come"
                )
            return f"once, {moment}" if once else moment
        clause = self.clause()
        if written.get("first"):
            clause = f"the first time each turn that {clause}"
            return f"{nth} such turn, {clause}" if nth else f"once, {clause}" if once else clause
        is_a_deed = self.type.is_of_player or (self.event == "placed" and self.of != "anyMinion")
        if nth and is_once and self.noun and is_a_deed and not self.type.is_before:
            return f"after {self.clause(every)}"
        if nth:
            return f"{nth} time that {clause}"
        if once:
            return f"the {'next' if self.holder == 'effect' else 'first'} time {clause}"
        if self.event in ("afterCast", "afterAttack", "triggered"):
            return f"after {clause}"
        is_single = is_once or self.event == "condition" or (self.of == "self" and self.event in _ONLY_ONCE)
        return f"{'when' if is_single else 'whenever'} {clause}"

    def __str__(self) -> str:
        written, words = self.written, self.words
        text = self._as_a_standing_rule()
        zone = (
            f"while this is in {words.own.whose} {fold(written['in'])}, "
            if "in" in written and self.of != "self"
            else ""
        )
        if not text:
            when = self.when() + (", even if this has died" if written.get("evenIfDead") else "")
            if self.conditions and self.event != "condition":
                counts = " (only such times count)" if written.get("every", 1) > 1 else ""
                when += f", if {' and '.join(self._claims())}{counts}"
            effect = words.effect(written["effect"])
            is_short = zone and when.startswith("at ") and "," not in when and can_precede_a_moment(effect)
            text = f"{effect} {when}" if is_short else f"{when}, {effect}"
        return sentence(zone + text)

    def _as_a_standing_rule(self) -> str:
        """Such as "your minions' death triggers fire twice"."""
        steps = steps_of(self.written["effect"])
        is_plain = (
            self.written.keys() <= {"on", "of", "trigger", "effect", "in", "comment"}
            and self.holder != "secret"
        )
        if self.event != "wouldTrigger" or not (is_plain and self.noun and len(steps) == 1):
            return ""
        verb = self.words.word(steps[0])[0].name
        if verb not in ("cancel", "change"):
            return ""
        holders = self.noun.words(True).replace("friendly ", "")
        whose = f"your {holders}'" if "friendly" in self.noun.before else f"{holders}'"
        how = (
            "do not fire" if verb == "cancel" else f"fire {how_often(self.words, parse(steps[0]['amount']))}"
        )
        return f"{whose} {self._kind_of_trigger()}s {how}"


def _is_a_choice(condition: Expression) -> bool:
    return isinstance(condition, Binary) and condition.symbol == "or"
