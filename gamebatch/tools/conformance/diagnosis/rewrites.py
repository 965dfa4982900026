"""Hypotheses that suit any game, since they change only how an entry is written."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from gamebatch.documents.text import Json, show
from gamebatch.kit import Hypothesis, Step, Wording

_MESSAGE_KEYS = ("error", "gameEnded", "output")


class Rewording(NamedTuple):
    command: Json
    key: str
    old: str
    new: str

    def applied(self, entry: Json) -> Json:
        fits = type(entry) is dict and (entry.get("command"), entry.get(self.key)) == (self.command, self.old)
        return entry | {self.key: self.new} if fits else entry

    def undone(self, entry: Json) -> Json:
        return self._replace(old=self.new, new=self.old).applied(entry)


class Reshaping(NamedTuple):
    """How another engine writes an object. It applies to any, or to those of one command or set of keys."""

    renamed: tuple[tuple[str, str], ...]
    missing: frozenset[str]
    extra: frozenset[str]
    # The numbers that it writes as text.
    quoted: frozenset[str]
    keys: frozenset[str] | None
    command: str | None = None

    def applied(self, entry: Json) -> Json:
        """Extra keys are not added, since their values cannot be foreseen."""
        names = dict(self.renamed)

        def reshaped(value: dict[str, Json]) -> dict[str, Json]:
            if self.keys not in (None, value.keys()):
                return value
            return {
                names.get(key, key): str(item) if key in self.quoted and type(item) is int else item
                for key, item in value.items()
                if key not in self.missing
            }

        return _each_object(entry, reshaped) if self.command in (None, entry.get("command")) else entry

    def without_extras(self, entry: Json) -> Json:
        """For an entry of theirs."""
        if not self.extra or self.keys is None:
            return entry
        names = dict(self.renamed)
        theirs = {names.get(key, key) for key in self.keys - self.missing} | self.extra

        def tidied(value: dict[str, Json]) -> dict[str, Json]:
            return {key: value[key] for key in value if key not in self.extra or value.keys() != theirs}

        return _each_object(entry, tidied)

    def undone(self, entry: Json) -> Json:
        names = {new: old for old, new in self.renamed}

        def restored(value: dict[str, Json]) -> dict[str, Json]:
            named = {names.get(key, key): item for key, item in value.items()}
            if self.keys is not None and named.keys() != self.keys - self.missing:
                return value
            numerals = (key for key in self.quoted if re.fullmatch(r"-?[0-9]{1,99}", str(named.get(key))))
            return named | {key: int(named[key]) for key in numerals}

        applies = type(entry) is dict and self.command in (None, entry.get("command"))
        return _each_object(entry, restored) if applies else entry

    def texts(self) -> list[str]:
        if self.renamed:
            return ["The output has the key {1} where {0} belongs".format(*map(show, self.renamed[0]))]
        if self.quoted:
            return [
                f"The output has {what} as text, not as a number"
                for what in (show(min(self.quoted)), "values")
            ]
        if self.missing:
            return [f"The output lacks the key {show(min(self.missing))}"]
        return [f"The output has an extra key, {show(min(self.extra))}"]


def _each_object(value: Json, change: Callable[[dict[str, Json]], dict[str, Json]]) -> Json:
    if isinstance(value, list | tuple):
        return [_each_object(item, change) for item in value]
    if type(value) is dict:
        return change({key: _each_object(item, change) for key, item in value.items()})
    return value


class Rewrites(tuple[Rewording | Reshaping, ...]):
    """The change of such a hypothesis."""

    @property
    def hides_values(self) -> bool:
        """If so, an output that agrees has not shown that the engine is right."""
        return any(isinstance(each, Reshaping) and each.missing for each in self)


def _is_other_winner(ours: str, theirs: str) -> bool:
    return all(re.fullmatch(r"Players? [\d, and]+ won\.", ending) for ending in (ours, theirs))


def rewrites_for(step: Step[Any], ours: Json, theirs: Json, blamed_rule: str) -> Iterator[Hypothesis]:
    """The ways in which `theirs` may be our entry of this step, written otherwise."""
    if type(ours) is not dict or type(theirs) is not dict:
        return
    command = ours.get("command")
    for key in _MESSAGE_KEYS:
        old, new = ours.get(key), theirs.get(key)
        # An answer of one word is a value, and no message.
        if (
            type(old) is str
            and type(new) is str
            and old != new
            and " " in old
            and not _is_other_winner(old, new)
        ):
            rule = step.refusal.rule if step.refusal else blamed_rule
            exact_words = Wording(rule, f"The message {show(old, 200)} is written as {show(new, 200)}")
            endings = [Wording(rule, "The endings of games are worded wrongly")] * (key == "gameEnded")
            yield Hypothesis(Rewrites([Rewording(command, key, old, new)]), (exact_words, *endings))
    if exact := list(dict.fromkeys(_reshapings(ours, theirs))):
        everywhere = [each if each.extra else each._replace(keys=None) for each in exact]
        for scope in (everywhere, exact, [each._replace(command=command) for each in exact]):
            yield Hypothesis(Rewrites(scope), tuple(Wording("", text) for text in exact[0].texts()))


def _reshapings(ours: Json, theirs: Json) -> Iterator[Reshaping]:
    if isinstance(ours, list | tuple) and type(theirs) is list:
        for pair in zip(ours, theirs, strict=False):
            yield from _reshapings(*pair)
    if type(ours) is not dict or type(theirs) is not dict:
        return
    missing, extra = [key for key in ours if key not in theirs], [key for key in theirs if key not in ours]
    renamed: dict[str, str] = {}
    for key in missing:
        free = [other for other in extra if other not in renamed.values()]
        alike = [other for other in free if theirs[other] == ours[key]]
        if alike or len(missing) == len(extra) == 1:
            renamed[key] = (alike or free)[0]
    lost = frozenset(missing) - renamed.keys()
    quoted = frozenset(key for key in ours if type(ours[key]) is int and theirs.get(key) == str(ours[key]))
    # Without these keys it is another entry, and without most of them another thing.
    if not lost.isdisjoint(_MESSAGE_KEYS) or 2 * len(lost) > len(ours):
        return
    if missing or extra or quoted:
        added = frozenset(extra) - set(renamed.values())
        yield Reshaping(tuple(renamed.items()), frozenset(lost), added, quoted, frozenset(ours))
    for key in (key for key in ours if key not in lost):
        yield from _reshapings(ours[key], theirs[renamed.get(key, key)])
