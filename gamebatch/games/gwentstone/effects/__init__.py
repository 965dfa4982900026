"""The card language. Each verb and control word is one class, and `WORDS` finds it by its name."""

from gamebatch.games.gwentstone.effects import control, flow, lasting, player_verbs, rich_verbs, verbs
from gamebatch.games.gwentstone.effects.compiler import WORDS
from gamebatch.games.gwentstone.effects.words import Word
from gamebatch.kit import registry

_CLASSES = registry(Word, "name", verbs, player_verbs, control, rich_verbs, lasting, flow)  # type: ignore[type-abstract]
# A class that lacks its step or its wording is abstract, so it fails here.
WORDS.update({name: word_class() for name, word_class in _CLASSES.items()})
