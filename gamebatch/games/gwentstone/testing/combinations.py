"""The goals of a graded suite's last files: each rule with each card and place, and what follows a move.

An engine can be right in every topic, and still skip one kind of minion or forget one way to use up a turn.
"""

from collections.abc import Iterator
from itertools import product

from gamebatch.games.gwentstone.actions.base import Action
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, CardType, Unit
from gamebatch.games.gwentstone.engine.rules import ROWS
from gamebatch.games.gwentstone.engine.ruleset import STANDARD, Ruleset
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.testing.checks import MANA, SPENT, TANK, failing_checks
from gamebatch.games.gwentstone.testing.reachable import move_for, reachable
from gamebatch.kit import Goal, Step

ATTACK, ABILITY, HERO_ATTACK = DEEDS = ("cardUsesAttack", "cardUsesAbility", "useAttackHero")
_PAID = ("placeCard", "useHeroAbility", "useEnvironmentCard")
# After these refusals the minion or hero can still act.
_HARMLESS = ("5.2.1", "5.2.4", "5.3.3", "5.3.4", "5.3.5", "5.4.3", "5.5.3", "5.5.4")
_KILLERS = ("4.5", "4.8", "4.11")
# Two of these would change nothing, and the third would need a second hero.
_NEVER_MEET_THE_FROZEN = ("4.7", "4.12", "4.8")
_TOUCHES = ("changed", "damaged", "frozen", "died", "stolen")


def goal(*words: object) -> Goal:
    return Goal("combinations", " ".join(map(str, words)))


def cards_of(ruleset: Ruleset) -> list[CardType]:
    """The built-in cards, or none if house rules have changed the game so that some goals cannot be met."""
    game = reachable(ruleset)
    cards = [card for card in game.dealt if card not in game.added]
    kept = ruleset.settings._replace(hero_health=STANDARD.hero_health, messages={}, check_order={})
    return cards if kept == STANDARD and not any(card.replaces for card in ruleset.cards.values()) else []


def all_combinations(ruleset: Ruleset) -> list[Goal]:
    cards = cards_of(ruleset)
    minions = [card for card in cards if card.is_minion]
    effects = [card for card in cards if move_for(card)]
    killers = [ATTACK, *(card.name for card in effects if card.ability.rule in _KILLERS)]
    places = range(STANDARD.row_size)
    words: list[tuple[object, ...]] = [
        *product([card.name for card in minions], ["does"], [ATTACK, HERO_ATTACK]),
        *product(["a changed minion", *(f"a minion of row {x}" for x in range(ROWS))], ["does"], DEEDS),
        *product(["a new minion", "a thawed minion"], ["does"], DEEDS),
        *product([*(f"row {x}" for x in range(ROWS)), "a hero"], ["acts in two turns"]),
        *product(["place"], places, ["of a full row dies"]),
        *product(killers, ["kills in a full row"]),
        *product(["row"], range(ROWS), ["thaws"]),
        *product(
            [card.name for card in minions if card.tank] + ["a frozen tank"], ["alone gives"], sorted(TANK)
        ),
        *product(["it acts after"], _HARMLESS),
        ("a turn ends with both sides frozen",),
        ("a minion is attacked after the last tank has died",),
    ]
    targets = [*(card.name for card in minions), "a changed minion", *(f"place {y}" for y in places)]
    targets += [f"row {x}" for x in range(ROWS)]
    words += product([ATTACK, *(card.name for card in effects)], ["meets"], targets)
    others = [card.name for card in effects if card.ability.rule not in _NEVER_MEET_THE_FROZEN]
    words += product([ATTACK, *others], ["meets"], ["a frozen minion"])
    users = [card.name for card in effects if card.is_minion]
    deeds = [
        ATTACK,
        HERO_ATTACK,
        *users,
        *(f"a kill by {name}" for name in killers if name in (ATTACK, *users)),
    ]
    words += product(DEEDS, ["is refused after"], deeds)
    words += [("useHeroAbility is refused after", card.name) for card in cards if card.kind == "hero"]
    paid = [move for move in _PAID if move in ruleset.commands]
    words += product(paid, ["takes the last mana", "lacks one mana"])
    priced = ["5.1.3", "5.5.2", "5.5.3", "5.5.4"]
    priced += ["5.1.1", "5.6.1", "5.6.3", "5.6.4"] * (ruleset.edition == "classic")
    spells = [card.name for card in cards if card.kind == "environment" and not card.needs_mirror_room]
    words += product(spells, ["is used opposite a full row"])
    words += product(priced, ["refuses a move with a price"])
    return [goal(*each) for each in words] if cards else []


class Memory:
    """What the goals need to know of a game so far. Units are known by their cards' ids."""

    def __init__(self) -> None:
        # Of this turn: what each unit has done, and the rules that have refused it since.
        self.deeds: dict[str, str] = {}
        self.refused: dict[str, set[str]] = {}
        self.placed: set[str] = set()
        self.has_killed_a_tank = False
        # Of earlier turns.
        self.veterans: set[str] = set()
        self.thawed: set[str] = set()

    def note(self, before: State, step: Step[State]) -> None:
        actor = actor_of(before, step.action)
        if actor and step.refusal:
            self.refused.setdefault(actor.card.id, set()).add(step.refusal.rule)
        elif actor:
            self.deeds[actor.card.id] = _deed(actor, step)
        for event in step.events:
            if event["event"] in ("placed", "thawed"):
                (self.placed if event["event"] == "placed" else self.thawed).add(event["card"])
            elif event["event"] == "died":
                self.has_killed_a_tank |= before.ruleset.cards[event["name"]].tank
            elif event["event"] == "turnEnd":
                self.veterans |= self.deeds.keys()
                self.deeds, self.refused, self.placed, self.has_killed_a_tank = {}, {}, set(), False

    def met_by_refusal(self, state: State, move: Action) -> Iterator[Goal]:
        rule, *others = failing_checks(move, state)
        if others:
            return
        actor, price = actor_of(state, move), _price(state, move)
        if actor and rule in (*SPENT, "5.5.2"):
            yield goal(move.command, "is refused after", self.deeds.get(actor.card.id))
        if rule in TANK and state.opponent.tanks == 1:
            tank = next(minion for row in state.opponent.rows for minion in row if minion.tank)
            yield goal("a frozen tank" if tank.frozen else tank.type.name, "alone gives", rule)
        if rule in MANA and price == state.active.mana + 1:
            yield goal(move.command, "lacks one mana")
        if price:
            yield goal(rule, "refuses a move with a price")

    def met_by_move(self, before: State, step: Step[State]) -> Iterator[Goal]:
        assert step.action
        command, actor = step.action.command, actor_of(before, step.action)
        if 0 < _price(before, step.action) == before.active.mana:
            yield goal(command, "takes the last mana")
        if actor:
            yield from self._of_actor(actor, command)
        if command == ATTACK and self.has_killed_a_tank and not before.opponent.tanks:
            yield goal("a minion is attacked after the last tank has died")
        if command == "endPlayerTurn":
            frozen = [minion for minion in before.minions() if minion.frozen]
            yield from (goal("row", minion.row, "thaws") for minion in frozen if minion.owner == before.turn)
            if len({minion.owner for minion in frozen}) == 2:
                yield goal("a turn ends with both sides frozen")
            return
        doer = next((event["name"] for event in step.events if event["event"] == "used"), command)
        row = step.action.echo.get("affectedRow")
        if row is not None and len(before.rows[ROWS - 1 - row]) == before.ruleset.row_size:
            yield goal(doer, "is used opposite a full row")
        minions = {minion.card.id: minion for minion in before.minions()}
        for event in step.events:
            is_change = event["event"] in _TOUCHES and event.get("before", 0) != event.get("after", 1)
            if is_change and (minion := minions.get(event["card"])) and minion is not actor:
                yield from _of_target(before, minion, doer, event["event"] == "died")

    def hopes(self, before: State, step: Step[State]) -> Iterator[Goal]:
        """The goals that the next move could meet, thanks to this one."""
        if actor := actor_of(before, step.action):
            deed = _deed(actor, step)
            again = DEEDS if actor.type.has_ability else (ATTACK, HERO_ATTACK)
            yield from (goal(each, "is refused after", deed) for each in (*again, "useHeroAbility"))

    def _of_actor(self, actor: Unit, command: str) -> Iterator[Goal]:
        card = actor.card.id
        yield from (goal("it acts after", rule) for rule in sorted(self.refused.get(card, ())))
        if card in self.veterans:
            yield goal("a hero" if actor.row == HERO_ROW else f"row {actor.row}", "acts in two turns")
        if command == ABILITY or actor.attack:
            traits = {
                actor.type.name: True,
                f"a minion of row {actor.row}": True,
                "a changed minion": actor.attack != actor.card.attack,
                "a new minion": card in self.placed,
                "a thawed minion": card in self.thawed,
            }
            yield from (goal(trait, "does", command) for trait, holds in traits.items() if holds)


def actor_of(state: State, move: Action | None) -> Unit | None:
    if move is None or move.command not in (*DEEDS, "useHeroAbility"):
        return None
    return state.active.hero if move.command == "useHeroAbility" else state.at(move.argument_values()[0])


def _deed(actor: Unit, step: Step[State]) -> str:
    assert step.action
    deed = step.action.command if step.action.command in (ATTACK, HERO_ATTACK) else actor.type.name
    kills = actor.row != HERO_ROW and any(event["event"] == "died" for event in step.events)
    return f"a kill by {deed}" if kills else deed


def _price(state: State, move: Action) -> int:
    if move.command not in _PAID:
        return 0
    hero = state.active.hero.card
    return state.cost(hero if move.command == "useHeroAbility" else state.active.hand[move.echo["handIdx"]])


def _of_target(state: State, minion: Unit, doer: str, dies: bool) -> Iterator[Goal]:
    x, y = state.position_of(minion)
    traits = {
        minion.type.name: True,
        f"row {x}": True,
        f"place {y}": True,
        "a changed minion": (minion.attack, minion.health) != (minion.card.attack, minion.card.health),
        "a frozen minion": minion.frozen,
    }
    yield from (goal(doer, "meets", trait) for trait, holds in traits.items() if holds)
    if dies and len(state.rows[x]) == state.ruleset.row_size:
        yield goal("place", y, "of a full row dies")
        if y < state.ruleset.row_size - 2:
            yield goal(doer, "kills in a full row")
