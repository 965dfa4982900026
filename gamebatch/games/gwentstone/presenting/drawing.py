"""The table drawn in plain text, with its coordinates and hand indices."""

import textwrap
from collections.abc import Iterator

from gamebatch.documents.text import Json, plural, printable
from gamebatch.games.gwentstone.core.effects.machine import describe_choice
from gamebatch.games.gwentstone.core.pieces import Card, Unit
from gamebatch.games.gwentstone.core.state import Player, State

_ROW_NAMES = ("back", "front", "front", "back")
_WIDTH = 100


def draw_table(state: State, viewer: int | None = None) -> Iterator[str]:
    """With a `viewer`, the other player's hand is only counted."""
    one, two = state.players
    yield _headline(state)
    yield from _side(two, hidden=viewer == 1)
    yield from _table(state)
    yield from _side(one, hidden=viewer == 2)
    if choice := describe_choice(state, viewer):
        asker = f"{choice['card']} asks " if choice["card"] else ""
        yield printable(f"{asker}player {choice['player']}: {choice['prompt']}")
        yield from (f"  {name}: {option_text(unit)}" for name, unit in choice["about"].items())
        for index, option in enumerate(choice["options"] or ()):
            yield f"  option {index}: {option_text(option)}"


def option_text(option: dict[str, Json]) -> str:
    return printable(" ".join(value if key == "name" else f"{key}={value}" for key, value in option.items()))


def _headline(state: State) -> str:
    if state.is_over:
        return f"round {state.round}: " + (f"player {state.winner} has won" if state.winner else "a draw")
    return f"round {state.round}: player {state.current_player} to {'choose' if state.choice else 'move'}"


def _side(player: Player, hidden: bool) -> Iterator[str]:
    hero = player.hero
    status = ", ".join([f"{hero.health} health", f"ability {hero.card.mana} mana", *_marks(hero)])
    deck = plural(len(player.deck), "card")
    name = printable(hero.type.name)
    yield f"player {player.number}: {name} ({status}), {player.mana} mana, {deck} in deck"
    # A no-break space keeps each card on one line.
    cards = (f"[{index}] {card_text(card)}".replace(" ", "\xa0") for index, card in enumerate(player.hand))
    hand = plural(len(player.hand), "card") if hidden else "  ".join(cards) or "empty"
    for line in textwrap.wrap(hand, _WIDTH, initial_indent="  hand: ", subsequent_indent=" " * 8):
        yield line.replace("\xa0", " ")


def card_text(card: Card) -> str:
    stats = f" {card.stats.attack}/{card.stats.health}" if card.type.is_minion else ""
    return f"{printable(card.type.name)}{stats} ({card.mana} mana)"


def _marks(unit: Unit) -> list[str]:
    counters = [f"{kind}:{count}" for kind, count in sorted(unit.counters.items())]
    flags = {"tank": unit.type.tank, "frozen": unit.frozen, "spent": unit.spent}
    return [name for name, holds in flags.items() if holds] + counters


def _table(state: State) -> Iterator[str]:
    columns = max(1, *map(len, state.rows))
    cells = [
        [" ".join([printable(unit.type.name), f"{unit.attack}/{unit.health}", *_marks(unit)]) for unit in row]
        + ["."] * (columns - len(row))
        for row in state.rows
    ]
    lines = [[f"y={y}" for y in range(columns)], *cells]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    labels = ["", *(f"x={x} {name}" for x, name in enumerate(_ROW_NAMES))]
    for label, line in zip(labels, lines, strict=True):
        yield (f"  {label:9} | " + " | ".join(map(str.ljust, line, widths))).rstrip()
