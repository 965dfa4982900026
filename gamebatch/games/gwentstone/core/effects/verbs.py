"""The verbs: the only ways in which an effect changes the game."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from gamebatch.games.gwentstone.core import table, turns
from gamebatch.games.gwentstone.core.events import announce_card
from gamebatch.games.gwentstone.core.pieces import HERO_ROW, Card, Unit
from gamebatch.games.gwentstone.core.rules import MAX_STAT, ROW_SIZE
from gamebatch.games.gwentstone.core.ruleset import CardType
from gamebatch.games.gwentstone.core.state import Frame, Player, State

F = TypeVar("F", bound=Callable[..., None])


class Parameter(NamedTuple):
    key: str
    # A key of `parameters.PARAMETER_TYPES`.
    type: str
    # Given as a card would write it. None makes the parameter required.
    default: Any = None


class Verb(NamedTuple):
    perform: Callable[..., None]
    parameters: tuple[Parameter, ...]
    description: str


VERBS: dict[str, Verb] = {}
_TARGET = Parameter("target", "units")
_AMOUNT = Parameter("amount", "amount")
_STAT = Parameter("stat", "stat")
_PLAYER = Parameter("player", "player", "you")


def _verb(name: str, description: str, *parameters: Parameter) -> Callable[[F], F]:
    def register(perform: F) -> F:
        VERBS[name] = Verb(perform, parameters, description)
        return perform

    return register


@_verb("damage", "Deal damage.", _TARGET, _AMOUNT)
def damage(state: State, frame: Frame, targets: list[Unit], amount: int) -> None:
    for unit in targets:
        table.damage(state, unit, amount, frame.program.rule, frame.unit)


@_verb("modify", "Add to attack or health. A negative amount is a loss, not damage.", _TARGET, _STAT, _AMOUNT)
def modify(state: State, frame: Frame, targets: list[Unit], stat: str, amount: int) -> None:
    rule = frame.program.rule
    for unit in targets:
        table.set_stat(state, unit, stat, getattr(unit, stat) + amount, rule, frame.unit)
        table.bury(state, unit, rule, frame.unit)


@_verb("set", "Set attack or health. A loss of health is not damage.", _TARGET, _STAT, _AMOUNT)
def set_stat(state: State, frame: Frame, targets: list[Unit], stat: str, amount: int) -> None:
    for unit in targets:
        modify(state, frame, [unit], stat, amount - getattr(unit, stat))


@_verb(
    "swap",
    "Exchange a stat of one unit with a stat of another, or of itself.",
    _TARGET,
    _STAT,
    Parameter("with", "units"),
    Parameter("withStat", "stat"),
)
def swap(
    state: State, frame: Frame, targets: list[Unit], stat: str, others: list[Unit], other_stat: str
) -> None:
    if not targets or not others:
        return
    sides = ((targets[0], stat), (others[0], other_stat))
    if any(not unit.present or (unit.row == HERO_ROW and name == "attack") for unit, name in sides):
        return
    values = [getattr(unit, name) for unit, name in sides]
    for unit, name in sides:
        table.set_stat(state, unit, name, values.pop(), frame.program.rule, frame.unit)
    for unit, _ in sides:
        table.bury(state, unit, frame.program.rule, frame.unit)


@_verb("destroy", "Take minions off the table, whatever their health.", _TARGET)
def destroy(state: State, frame: Frame, targets: list[Unit]) -> None:
    for minion in targets:
        table.destroy(state, minion, frame.program.rule, frame.unit)


@_verb("freeze", "Freeze minions until the end of their owner's turn.", _TARGET)
def freeze(state: State, frame: Frame, targets: list[Unit]) -> None:
    for minion in targets:
        table.freeze(state, minion, frame.program.rule, frame.unit)


@_verb("steal", "Move minions to the mirror row, on the other side, while it has room.", _TARGET)
def steal(state: State, frame: Frame, targets: list[Unit]) -> None:
    for minion in targets:
        table.move_to_mirror_row(state, minion, frame.program.rule, frame.unit)


@_verb("ready", "Thaw minions, and let minions or heroes act again.", _TARGET)
def ready(state: State, frame: Frame, targets: list[Unit]) -> None:
    for unit in targets:
        table.ready(state, unit, frame.program.rule, frame.unit)


@_verb("counter", "Add counters of one type, or remove them.", _TARGET, Parameter("type", "counter"), _AMOUNT)
def counter(state: State, frame: Frame, targets: list[Unit], kind: str, amount: int) -> None:
    for unit in targets:
        table.add_counters(state, unit, kind, amount, frame.program.rule, frame.unit)


@_verb(
    "summon",
    "Put new minions in their row, while it has room. They do not count as placed.",
    Parameter("card", "minion"),
    Parameter("amount", "amount", 1),
    _PLAYER,
)
def summon(state: State, frame: Frame, card_type: CardType, amount: int, player: Player) -> None:
    for _ in range(amount):
        card = Card(f"p{player.number}.summon{state.entered}", card_type, card_type.defaults)
        if not _has_room(state, card, player.number):
            return
        table.place(state, card, card_type.home_rows[player.number], frame.program.rule, "summoned")


@_verb(
    "play", "Place minions from your hand for free, while their row has room.", Parameter("card", "ownCards")
)
def play(state: State, frame: Frame, cards: list[Card]) -> None:
    hand = state.player(frame.owner).hand
    for card in cards:
        if card in hand and card.type.is_minion and _has_room(state, card, frame.owner):
            hand.remove(card)
            table.place(state, card, card.type.home_rows[frame.owner], frame.program.rule)


def _has_room(state: State, card: Card, player: int) -> bool:
    row = card.type.home_rows[player]
    if len(state.rows[row]) >= ROW_SIZE:
        announce_card(state, "noRoom", "9.10", player, card, row=row)
    return len(state.rows[row]) < ROW_SIZE


@_verb("discard", "Take cards out of either hand, for good.", Parameter("card", "cards"))
def discard(state: State, frame: Frame, cards: list[Card]) -> None:
    for card in cards:
        for player in state.players:
            if card in player.hand:
                player.hand.remove(card)
                announce_card(state, "discarded", frame.program.rule, player.number, card)


@_verb("draw", "Draw cards, while the deck has any.", Parameter("amount", "amount", 1), _PLAYER)
def draw(state: State, frame: Frame, amount: int, player: Player) -> None:
    for _ in range(min(amount, len(player.deck))):
        turns.draw(state, player, frame.program.rule)


@_verb("mana", "Gain mana, or lose it down to 0.", _AMOUNT, _PLAYER)
def mana(state: State, frame: Frame, amount: int, player: Player) -> None:
    turns.change_mana(
        state, player, max(-player.mana, min(amount, MAX_STAT - player.mana)), frame.program.rule
    )


@_verb(
    "become",
    "Turn a hero into another, which keeps its health and counters.",
    Parameter("hero", "heroes"),
    _PLAYER,
)
def become(state: State, frame: Frame, heroes: list[CardType], player: Player) -> None:
    if heroes:
        table.transform(state, player.hero, heroes[0], frame.program.rule)
