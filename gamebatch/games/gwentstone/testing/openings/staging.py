"""The decks of one attempt at a position: which cards each player needs, and with what stats."""

from typing import Literal, NamedTuple

from gamebatch.games.gwentstone.engine.opening import Opening
from gamebatch.games.gwentstone.engine.pieces import Card, CardType, Unit
from gamebatch.games.gwentstone.engine.state import State, opponent_of
from gamebatch.games.gwentstone.testing.openings.props import free_card, props_of

# How mana is used up: by the minions' own costs alone, also by an environment card, or by other costs on
# the minions. With the last two a player who has no minion aims at a row, even an empty one: with an
# environment card, with the hero as often as it takes, or once with a hero who costs all that is left over.
Spending = Literal["own costs", "environment", "other costs", "any row", "costly hero"]
# Stands for the hero among the indices of a hand.
HERO = -1
# A row is frozen as a whole, so a mixed row gets too few frozen minions or too many.
Freezing = Literal["none", "at most", "at least"]
_LARGEST = 2**31 - 1
# A first rehearsal adds this to each minion's health, so that it lives to show what damage it takes.
_SPARE_HEALTH = 10_000


class Tactics(NamedTuple):
    rounds: int
    starting_player: int
    spending: Spending
    freezing: Freezing
    # Fillers wound the heroes and use up draws. This player removes the last one; with 0 there are none.
    sweeper: int
    uses_hero: bool
    # The card in the current player's hand, or their hero, whose cost makes up for having other mana.
    repriced: int | None = None


class Role:
    """A minion of the position, and the card that is to become it."""

    def __init__(self, id: str, wanted: Unit) -> None:
        self.wanted = wanted
        health = min(wanted.health + _SPARE_HEALTH, _LARGEST)
        self.card = Card(id, wanted.card.type, wanted.card.stats._replace(health=health))

    def rewrite(self, mana: int, attack: int, health: int) -> None:
        stats = self.card.stats._replace(
            mana=mana, attack=min(max(attack, 0), _LARGEST), health=min(max(health, 1), _LARGEST)
        )
        if stats != self.card.stats:
            self.card = Card(self.card.id, self.card.type, stats)


class Side:
    """One player's part in an attempt."""

    def __init__(self, goal: State, number: int, tactics: Tactics) -> None:
        self.number, self.tactics = number, tactics
        self.goal = goal.players[number - 1]
        self.props = props = props_of(goal.ruleset)
        enemy = goal.players[opponent_of(number) - 1]
        minions = sorted((minion for row in self.goal.rows for minion in row), key=lambda unit: unit.entered)
        self.roles = [Role(f"p{number}.table{index}", minion) for index, minion in enumerate(minions)]
        self.damage = max(enemy.hero.card.stats.health - enemy.hero.health, 0)
        self.hero, self.hand = self.goal.hero.card, list(self.goal.hand)
        self.is_current, self.has_enemies = number == goal.turn, any(enemy.rows)
        # The enemy's rows that this player freezes, each with how many minions it must hold by then.
        self.freezes = {
            row[0].row: count
            for row in enemy.rows
            if (count := _to_freeze(row, tactics.freezing, can_add_later=enemy.number == goal.turn))
        }
        self.frosts = [self._card(f"frost{row}", props.frost) for row in self.freezes if props.frost]
        if self.freezes and not props.frost and props.frost_hero and props.frost_hero is not self.hero.type:
            self.hero = free_card(self.hero.id, props.frost_hero, health=self.hero.stats.health)
        self.fillers: list[Card] = []
        self.fire: Card | None = None
        # What the other player's spent minions attack, if there is nothing else.
        self.target: Card | None = None
        blows = sum(
            minion.attack for row in enemy.rows for minion in row if minion.spent and not minion.frozen
        )
        if blows and not minions and enemy.number == goal.turn and props.filler:
            self.target = self._card("target", props.filler, health=min(blows, _LARGEST))
        # The mana to get rid of, the card that does it, and how often the hero does.
        self.surplus = 0
        self.sink: Card | None = None
        self.hero_uses = 0
        self.spend(0)

    def _card(self, name: str, type: CardType, attack: int = 0, health: int = 0) -> Card:
        return free_card(f"p{self.number}.{name}", type, attack, health)

    def add_fillers(self, at_least: int, draws: int) -> None:
        """Also as many as keep the cards of the position's own deck from being drawn."""
        count = max(at_least, draws - len(self.drawn()) if self.goal.deck else 0)
        while self.props.filler and len(self.fillers) < count:
            attack = 1 if self.fillers else max(self.damage, 1)
            self.fillers.append(self._card(f"filler{len(self.fillers)}", self.props.filler, attack, 1))

    def spend(self, surplus: int) -> None:
        self.surplus = left = max(surplus, 0)
        spending = self.tactics.spending
        may_aim = self.has_enemies or spending in ("any row", "costly hero")
        if spending == "own costs":
            return
        if spending == "environment" or not self.roles:
            if self.props.fire and may_aim:
                self.sink = _costing(self._card("sink", self.props.fire), left)
            elif spending == "any row" and self.hero.mana:
                self.hero_uses = left // self.hero.mana
            elif spending == "costly hero" and left:
                self.hero, self.hero_uses = _costing(self.hero, left), 1
        else:
            # As many as possible keep their own cost. The last one placed has the most mana to draw on.
            for role in self.roles:
                cost = left if role is self.roles[-1] else min(role.wanted.card.mana, left)
                role.rewrite(cost, role.card.stats.attack, role.card.stats.health)
                left -= cost

    def reprice(self, surplus: int) -> None:
        """Once that card is paid for, the mana is what the position would have left."""
        index = self.tactics.repriced
        if index == HERO:
            self.hero = _costing(self.hero, self.goal.hero.card.mana + surplus)
        elif index is not None:
            self.hand[index] = _costing(self.hand[index], self.goal.hand[index].mana + surplus)

    def props_in_order(self) -> list[Card]:
        """The cards that must have left the hand when the position is reached."""
        table = [role.card for role in self.roles]
        return [
            card for card in (*self.fillers, self.fire, *table, self.target, *self.frosts, self.sink) if card
        ]

    def drawn(self) -> list[Card]:
        return [*self.props_in_order(), *self.hand]


def _costing(card: Card, mana: int) -> Card:
    return Card(card.id, card.type, card.stats._replace(mana=min(max(mana, 0), _LARGEST)))


def _to_freeze(row: list[Unit], freezing: Freezing, can_add_later: bool) -> int:
    frozen = [minion.frozen for minion in row]
    if freezing == "none" or not any(frozen):
        return 0
    if not can_add_later:
        return len(row) if freezing == "at least" or all(frozen) else 0
    if freezing == "at least":
        return len(row) - frozen[::-1].index(True)
    return [*frozen, False].index(False)


def staged(goal: State, tactics: Tactics) -> tuple[Side, Side]:
    sides = Side(goal, 1, tactics), Side(goal, 2, tactics)
    if tactics.sweeper:
        settings = goal.ruleset.settings
        draws = settings.opening_hand + tactics.rounds * settings.cards_per_round
        sweeper, other = sides[tactics.sweeper - 1], sides[opponent_of(tactics.sweeper) - 1]
        if sweeper.props.fire:
            sweeper.fire = free_card(f"p{sweeper.number}.fire", sweeper.props.fire)
        # Fillers kill each other, until the other player's last one is left.
        other.add_fillers(1, draws)
        sweeper.add_fillers(int(sweeper.damage > 0 or len(other.fillers) > 1), draws)
    return sides


def opening_of(sides: tuple[Side, Side], seed: int) -> Opening:
    one, two = sides
    decks = [*one.drawn(), *one.goal.deck], [*two.drawn(), *two.goal.deck]
    return Opening(decks, (one.hero, two.hero), seed, one.tactics.starting_player, shuffle=False)
