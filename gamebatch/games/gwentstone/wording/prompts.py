"""The prompt of a choice, which is worded for the player who must answer it."""

from collections.abc import Mapping
from typing import Any

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.effects.scope import Scope
from gamebatch.games.gwentstone.wording.choices import bound, options_text
from gamebatch.games.gwentstone.wording.effects import Wording, sentence, steps_of
from gamebatch.games.gwentstone.wording.events import within
from gamebatch.games.gwentstone.wording.nouns import OTHER, READER
from gamebatch.games.gwentstone.wording.selections import Name

_CALLED = {"self": "this", "chosen": "the chosen card", "each": "that minion"}
# Stands in a text for the thing that a prompt asks for.
_GAP = "\0"


class _Gap(Name):
    where = "in"

    def mention(self, where: str = "in") -> str:
        self.where = where
        return _GAP


def prompt(vocabulary: Mapping[str, Any], effect: Json, scope: Scope) -> str:
    """A `choose` or a `may`, put to the player who must answer it."""
    words = Wording(vocabulary).naming(
        **{name: Name(_CALLED.get(name, f"the {name}")) for name in scope.names}
    )
    word, words = (within(words, scope.event) if scope.event else words).word(effect)
    if words.keyword("by") == "opponent":
        words = words.but(own=OTHER, enemy=READER)
    words = words.but(is_nested=True)
    if word.name == "may":
        question = sentence(words.but(is_order=True).effect(effect["then"])).removesuffix(".") + "?"
        otherwise = steps_of(effect.get("else") or [])
        return f"{question} {sentence(f'if not, {words.effect(otherwise)}')}" if otherwise else question
    name, then = words.written.get("as", "chosen"), steps_of(effect["then"])
    inner, label = bound(words, "from", "chosen")
    if len(then) == 1 and words.leads_with(name, then) and not inner.is_open(then):
        gap = _Gap("", group=inner.names[name].group)
        text = inner.naming(**{name: gap}).but(is_order=True).effect(then)
        if text.count(_GAP) == 1 and f"{_GAP}'" not in text and not text.startswith("have "):
            return sentence(f"choose {options_text(words, gap.where)} to {text.replace(f' {_GAP}', '')}")
    then_text = f" {sentence(inner.but(is_nested=False).effect(then))}" if then else ""
    return sentence(f"choose {options_text(words)}{label}") + then_text
