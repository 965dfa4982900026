"""The table drawn in plain text, with its coordinates and hand indices."""

import textwrap
from collections.abc import Iterator

from gamebatch.documents.text import Json, plural, printable
from gamebatch.games.gwentstone.actions.rich_queries import keywords_of
from gamebatch.games.gwentstone.engine.machine import describe_choice
from gamebatch.games.gwentstone.engine.pieces import Card, Unit
from gamebatch.games.gwentstone.engine.state import Player, State
from gamebatch.games.gwentstone.view.effect_labels import effect_label, effects_on, labels_on, stats_in_hand

_ROW_NAMES = ("back", "front", "front", "back")
_WIDTH = 100


def draw_table(state: State, viewer: int | None = None) -> Iterator[str]:
    """With a `viewer`, the other player's hand is only counted, and their secrets are not named."""
    one, two = state.players
    yield _headline(state)
    yield from _side(state, two, viewer)
    yield from _table(state)
    yield from _table_effects(state)
    yield from _side(state, one, viewer)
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


def _side(state: State, player: Player, viewer: int | None) -> Iterator[str]:
    hidden = viewer not in (None, player.number)
    hero = player.hero
    status = ", ".join([f"{hero.health} health", f"ability {_cost_text(state, hero.card)}", *_marks(hero)])
    deck = plural(len(player.deck), "card")
    name = printable(hero.type.name)
    mana = state.mana_seen_by(viewer, player)
    yield f"player {player.number}: {name} ({status}), {mana} mana, {deck} in deck"
    if hidden:
        yield f"  hand: {plural(len(player.hand), 'card')}"
    else:
        cards = [f"[{index}] {_held_text(state, card)}" for index, card in enumerate(player.hand)]
        yield from _listed("hand", cards or ["empty"])
    yield from _listed(
        "effects", [effect_label(each, viewer) for each in effects_on(state, player.number)], ";"
    )
    yield from _listed("on the hero", labels_on(state, hero.card), ";")
    # In other games no card can reach the graveyard, so it would only be noise.
    if state.ruleset.is_rich:
        yield from _listed("graveyard", [card.type.name for card in player.graveyard], ",")


def _listed(title: str, items: list[str], separator: str = " ") -> Iterator[str]:
    # A no-break space keeps each item on one line.
    text = f"{separator} ".join(printable(item).replace(" ", "\xa0") for item in items)
    start = f"  {title}: "
    for line in textwrap.wrap(text, _WIDTH, initial_indent=start, subsequent_indent=" " * len(start)):
        yield line.replace("\xa0", " ")


def _cost_text(state: State, card: Card) -> str:
    cost = state.cost(card)
    return f"{cost} mana" if cost == card.mana else f"{cost} mana, printed {card.mana}"


def _held_text(state: State, card: Card) -> str:
    stats = " {}/{}".format(*stats_in_hand(state, card)) if card.type.is_minion else ""
    return f"{card.type.name}{stats} ({_cost_text(state, card)})"


def _marks(unit: Unit) -> list[str]:
    attack, health = unit.marks.attack_bonus, unit.marks.health_bonus
    modifiers = [f"({attack:+}/{health:+})"] if attack or health else []
    counters = [f"{kind}:{count}" for kind, count in sorted(unit.counters.items())]
    flags = {"silenced": unit.type.is_silenced, "frozen": unit.frozen, "spent": unit.spent}
    return modifiers + keywords_of(unit) + [name for name, holds in flags.items() if holds] + counters


def _table_effects(state: State) -> Iterator[str]:
    for x, row in enumerate(state.rows):
        yield from _listed(f"on row {x}", list(map(effect_label, effects_on(state, row=x))), ";")
        for y, minion in enumerate(row):
            yield from _listed(
                f"on {printable(minion.type.name)} ({x},{y})", labels_on(state, minion.card), ";"
            )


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
