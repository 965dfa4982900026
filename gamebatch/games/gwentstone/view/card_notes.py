"""What `play` says of cards: the rules text of those in sight, and of any that is asked for."""

import textwrap
from collections.abc import Iterator

from gamebatch.documents.text import fold, show, suggestion
from gamebatch.games.gwentstone.engine.events import is_known
from gamebatch.games.gwentstone.engine.machine import describe_choice
from gamebatch.games.gwentstone.engine.pieces import CardType
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.view.rules_text import rules_text

_WIDTH = 100


def cards_in_sight(state: State, viewer: int | None) -> Iterator[str]:
    """The text of each card in play, in the hand of whoever plays, or on offer."""
    cards = state.ruleset.cards
    names = [card.type.name for card in state.player(viewer or state.current_player).hand]
    names += [unit.type.name for unit in state.units() if not unit.type.is_silenced]
    for attached in state.attached:
        is_private = attached.secret or (attached.card and not state.unit_of(attached.card))
        if (not is_private or viewer in (None, attached.owner)) and is_known(state, attached, viewer):
            names.append(attached.lasting.card)
    if choice := describe_choice(state, viewer):
        names += [option["name"] for option in choice["options"] or ()]
    for name in dict.fromkeys(names):
        if name in cards and (text := rules_text(cards[name], state.ruleset)):
            yield from _wrapped(f"{name}: {text}")


def look_up(name: str, ruleset: Ruleset) -> list[str]:
    card = next((card for card in ruleset.cards.values() if fold(card.name) == fold(name)), None)
    if card is None:
        return [f"no card is named {show(name)}{suggestion(name, ruleset.cards)}"]
    return _wrapped(f"{card.name} ({_facts(card)}): {rules_text(card, ruleset) or 'No ability.'}")


def _facts(card: CardType) -> str:
    stats = card.defaults
    row = "front" if card.front else "back"
    kind = f"{stats.attack}/{stats.health} minion, {row} row" if card.is_minion else card.kind
    return "house rule" if kind == "rule" else ", ".join([kind, f"{stats.mana} mana", *sorted(card.tags)])


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH, subsequent_indent="    ")
