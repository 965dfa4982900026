"""The verbs: the only ways in which an effect changes the game. Every class here is found by its name."""

from typing import TYPE_CHECKING

from gamebatch.games.gwentstone.core import table, turns
from gamebatch.games.gwentstone.core.effects.words import (
    CARDS,
    COUNTER_NAME,
    HEROES,
    MINION_TYPE,
    NUMBER,
    OWN_CARDS,
    PLAYER,
    STAT_NAME,
    UNITS,
    Parameter,
    Verb,
)
from gamebatch.games.gwentstone.core.events import announce_card, end_attachments_of
from gamebatch.games.gwentstone.core.pieces import HERO_ROW, Card, Unit
from gamebatch.games.gwentstone.core.rules import MAX_STAT
from gamebatch.games.gwentstone.core.ruleset import CardType
from gamebatch.games.gwentstone.core.state import Frame, Player, State

if TYPE_CHECKING:
    from gamebatch.games.gwentstone.core.effects.wording import Wording

_TARGET = Parameter("target", UNITS)
_AMOUNT = Parameter("amount", NUMBER)
_AMOUNT_OR_ONE = Parameter("amount", NUMBER, default=1)
_STAT = Parameter("stat", STAT_NAME)
_PLAYER = Parameter("player", PLAYER, default="you")


class Damage(Verb):
    name = "damage"
    description = "Deal damage."
    parameters = (_TARGET, _AMOUNT)

    def perform(self, state: State, frame: Frame, targets: list[Unit], amount: int) -> None:
        for unit in targets:
            table.damage(state, unit, amount, frame.program.rule, frame.unit)

    def text(self, words: "Wording") -> str:
        return f"deal {words.selector('target')} {words.quantity('amount', 'damage')}"


class Modify(Verb):
    name = "modify"
    description = "Add to attack or health. A negative amount is a loss, not damage."
    parameters = (_TARGET, _STAT, _AMOUNT)

    def perform(self, state: State, frame: Frame, targets: list[Unit], stat: str, amount: int) -> None:
        rule = frame.program.rule
        for unit in targets:
            table.set_stat(state, unit, stat, unit.base(stat) + amount, rule, frame.unit)
            table.bury(state, unit, rule, frame.unit)

    def text(self, words: "Wording") -> str:
        action = "loses" if words.is_negative("amount") else "gains"
        change = words.magnitude("amount", words.keyword("stat"))
        return f"{words.selector('target')} {action} {change}"


class Set(Verb):
    name = "set"
    description = "Set attack or health. A loss of health is not damage."
    parameters = (_TARGET, _STAT, _AMOUNT)

    def perform(self, state: State, frame: Frame, targets: list[Unit], stat: str, amount: int) -> None:
        rule = frame.program.rule
        for unit in targets:
            table.set_stat(state, unit, stat, amount, rule, frame.unit)
            table.bury(state, unit, rule, frame.unit)

    def text(self, words: "Wording") -> str:
        stat, target = words.keyword("stat"), words.selector("target")
        return f"set the {stat} of {target} to {words.expression('amount')}"


class Swap(Verb):
    name = "swap"
    description = "Exchange a stat of one unit with a stat of another, or of itself."
    parameters = (_TARGET, _STAT, Parameter("with", UNITS), Parameter("withStat", STAT_NAME))

    def perform(
        self, state: State, frame: Frame, targets: list[Unit], stat: str, others: list[Unit], other_stat: str
    ) -> None:
        if not targets or not others:
            return
        one, other, rule = targets[0], others[0], frame.program.rule
        if not _has_stat(one, stat) or not _has_stat(other, other_stat):
            return
        first, second = getattr(one, stat), getattr(other, other_stat)
        table.set_stat(state, one, stat, second, rule, frame.unit)
        table.set_stat(state, other, other_stat, first, rule, frame.unit)
        table.bury(state, one, rule, frame.unit)
        table.bury(state, other, rule, frame.unit)

    def text(self, words: "Wording") -> str:
        first = f"the {words.keyword('stat')} of {words.selector('target')}"
        second = f"the {words.keyword('withStat')} of {words.selector('with')}"
        return f"swap {first} with {second}"


def _has_stat(unit: Unit, stat: str) -> bool:
    return unit.present and not (unit.row == HERO_ROW and stat == "attack")


class Destroy(Verb):
    name = "destroy"
    description = "Take minions off the table, whatever their health."
    parameters = (_TARGET,)

    def perform(self, state: State, frame: Frame, targets: list[Unit]) -> None:
        for minion in targets:
            table.destroy(state, minion, frame.program.rule, frame.unit)

    def text(self, words: "Wording") -> str:
        return f"destroy {words.selector('target')}"


class Freeze(Verb):
    name = "freeze"
    description = "Freeze minions until the end of their owner's turn."
    parameters = (_TARGET,)

    def perform(self, state: State, frame: Frame, targets: list[Unit]) -> None:
        for minion in targets:
            table.freeze(state, minion, frame.program.rule, frame.unit)

    def text(self, words: "Wording") -> str:
        return f"freeze {words.selector('target')}"


class Steal(Verb):
    name = "steal"
    description = "Move minions to the mirror row, on the other side, while it has room."
    parameters = (_TARGET,)

    def perform(self, state: State, frame: Frame, targets: list[Unit]) -> None:
        for minion in targets:
            table.move_to_mirror_row(state, minion, frame.program.rule, frame.unit)

    def text(self, words: "Wording") -> str:
        return f"steal {words.selector('target')}"


class Ready(Verb):
    name = "ready"
    description = "Thaw minions, and let minions or heroes act again."
    parameters = (_TARGET,)

    def perform(self, state: State, frame: Frame, targets: list[Unit]) -> None:
        for unit in targets:
            table.ready(state, unit, frame.program.rule, frame.unit)

    def text(self, words: "Wording") -> str:
        return f"ready {words.selector('target')}"


class Counter(Verb):
    name = "counter"
    description = "Add counters of one type, or remove them."
    parameters = (_TARGET, Parameter("type", COUNTER_NAME), _AMOUNT)

    def perform(self, state: State, frame: Frame, targets: list[Unit], kind: str, amount: int) -> None:
        for unit in targets:
            table.add_counters(state, unit, kind, amount, frame.program.rule, frame.unit)

    def text(self, words: "Wording") -> str:
        action = "loses" if words.is_negative("amount") else "gains"
        change = words.magnitude("amount", f"{words.written['type']} counter", plural="s")
        return f"{words.selector('target')} {action} {change}"


class Summon(Verb):
    name = "summon"
    description = "Put new minions in their row, while it has room. They do not count as placed."
    parameters = (Parameter("card", MINION_TYPE), _AMOUNT_OR_ONE, _PLAYER)

    def perform(self, state: State, frame: Frame, card_type: CardType, amount: int, player: Player) -> None:
        for _ in range(amount):
            card = Card(f"p{player.number}.summon{state.entered}", card_type, card_type.defaults)
            if not table.has_room(state, card, card_type.home_rows[player.number]):
                return
            table.place(state, card, card_type.home_rows[player.number], frame.program.rule, "summoned")

    def text(self, words: "Wording") -> str:
        return words.player_does("summon", words.quantity("amount", words.written["card"], plural="s"))


class Play(Verb):
    name = "play"
    description = "Place minions from your hand for free, while their row has room."
    parameters = (Parameter("card", OWN_CARDS),)

    def perform(self, state: State, frame: Frame, cards: list[Card]) -> None:
        hand = state.player(frame.owner).hand
        for card in cards:
            if (
                card in hand
                and card.type.is_minion
                and table.has_room(state, card, card.type.home_rows[frame.owner])
            ):
                hand.remove(card)
                table.place(state, card, card.type.home_rows[frame.owner], frame.program.rule)

    def text(self, words: "Wording") -> str:
        return f"place {words.selector('card')} for free"


class Discard(Verb):
    name = "discard"
    description = "Take cards out of either hand, for good."
    parameters = (Parameter("card", CARDS),)

    def perform(self, state: State, frame: Frame, cards: list[Card]) -> None:
        for card in cards:
            for player in state.players:
                if card in player.hand:
                    player.hand.remove(card)
                    end_attachments_of(state, card)
                    announce_card(state, "discarded", frame.program.rule, player.number, card)

    def text(self, words: "Wording") -> str:
        return f"discard {words.selector('card')}"


class Draw(Verb):
    name = "draw"
    description = "Draw cards, while the deck has any."
    parameters = (_AMOUNT_OR_ONE, _PLAYER)

    def perform(self, state: State, frame: Frame, amount: int, player: Player) -> None:
        for _ in range(min(amount, len(player.deck))):
            turns.draw(state, player, frame.program.rule)

    def text(self, words: "Wording") -> str:
        return words.player_does("draw", words.quantity("amount", "card", plural="s"))


class Mana(Verb):
    name = "mana"
    description = "Gain mana, or lose it down to 0."
    parameters = (_AMOUNT, _PLAYER)

    def perform(self, state: State, frame: Frame, amount: int, player: Player) -> None:
        change = max(-player.mana, min(amount, MAX_STAT - player.mana))
        turns.change_mana(state, player, change, frame.program.rule)

    def text(self, words: "Wording") -> str:
        action = "lose" if words.is_negative("amount") else "gain"
        return words.player_does(action, words.magnitude("amount", "mana"))


class Become(Verb):
    name = "become"
    description = "Turn a hero into another, which keeps its health and counters."
    parameters = (Parameter("hero", HEROES), _PLAYER)

    def perform(self, state: State, frame: Frame, heroes: list[CardType], player: Player) -> None:
        if heroes:
            table.transform(state, player.hero, heroes[0], frame.program.rule)

    def text(self, words: "Wording") -> str:
        hero = words.written["hero"]
        is_card_name = type(hero) is str and hero[:1].isupper()
        whose = "the enemy" if words.is_opponent("player") else "your"
        return f"{whose} hero becomes {hero if is_card_name else words.selector('hero')}"
