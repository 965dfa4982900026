"""A position as a hashable value. It leaves out how the position was reached, and the ids of its cards."""

from collections.abc import Hashable
from functools import lru_cache
from hashlib import sha256

import orjson

from gamebatch.documents.exact_json import dumps
from gamebatch.games.gwentstone.engine.outlook import outlook
from gamebatch.games.gwentstone.engine.pieces import Attachment, Card, CardType, Unit
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.state import Frame, Player, State


def key_of(state: State) -> Hashable:
    """Made of numbers, text and tuples or sets of them, so it means the same in any process."""
    ruleset = state.ruleset
    one, two = state.players
    units = state.units()
    return (
        _rules_key(ruleset),
        state.round,
        state.turn,
        state.starting_player,
        state.is_over,
        state.winner,
        state.earlier_wins,
        tuple(map(len, state.rows)),
        tuple(map(_rich_unit if ruleset.is_rich else _unit, units)),
        _zones(one),
        _zones(two),
        _effects(state, units),
    )


@lru_cache(maxsize=64)
def _rules_key(ruleset: Ruleset) -> str:
    packs = [pack.document.value for pack in ruleset.packs]
    rules = [ruleset.edition, packs, [plugin.name for plugin in ruleset.plugins]]
    return sha256(dumps(rules, option=orjson.OPT_SORT_KEYS)).hexdigest()[:32]


def _printed(card: Card) -> str:
    """It is text, since Python remembers the hash of text."""
    if not card.printed_key:
        card.printed_key = repr((card.type.name, *card.stats, card.known_to))
    return card.printed_key


def _zones(player: Player) -> Hashable:
    hand = [card.printed_key or _printed(card) for card in player.hand]
    deck = [card.printed_key or _printed(card) for card in player.deck]
    return player.mana, tuple(hand), tuple(deck)


def _unit(unit: Unit) -> Hashable:
    """Only rich cards read the attack and health that are printed on a unit's card."""
    stats = unit.card.stats
    return (
        unit.type.name,
        stats.mana,
        stats.description,
        stats.colors,
        unit.attack,
        unit.health,
        unit.frozen,
        unit.spent,
        frozenset(unit.counters.items()) if unit.counters else None,
    )


def _rich_unit(unit: Unit) -> Hashable:
    marks = tuple(unit.marks)
    return _unit(unit), _printed(unit.card), unit.type.is_silenced, unit.tank, unit.keywords, marks


def _effects(state: State, units: list[Unit]) -> Hashable:
    """All that only some cards bring into a game."""
    uses_chance, first_events = outlook(state)
    generator = state.generator if uses_chance else None
    if not (state.ruleset.has_reactions or state.choice):
        return generator
    places = _Places(state, units)
    seen = [
        (each.event, each.player, places.units.get(each.unit), each.is_hero, each.about)
        for each in state.this_turn
        if each.event in first_events
    ]
    rich = _rich_parts(state, places) if state.ruleset.is_rich else None
    return generator, frozenset(seen), _order_of_entry(state, units), rich, _paused(state, places)


def _order_of_entry(state: State, units: list[Unit]) -> Hashable:
    """It decides only the order of triggers and auras, so whatever has neither is left out."""
    holders = [(unit.entered, at) for at, unit in enumerate(units) if unit.type.triggers or unit.type.auras]
    for at, attached in enumerate(state.attached, len(units)):
        if attached.lasting.triggers or attached.lasting.auras or attached.lasting.then:
            holders.append((attached.entered, at))
    return tuple([at for _, at in sorted(holders)])


def _rich_parts(state: State, places: "_Places") -> Hashable:
    graveyards = [tuple(map(_printed, player.graveyard)) for player in state.players]
    priced = (card for player in state.players for card in (player.hero.card, *player.hand, *player.deck))
    costs = (
        [(at, state.cost(card)) for at, card in enumerate(priced) if state.cost(card) != card.mana]
        if state.costs
        else []
    )
    attached = [_attachment(each, places) for each in state.attached]
    return tuple(graveyards), tuple(costs), tuple(attached), _history(state, places)


def _history(state: State, places: "_Places") -> Hashable:
    ledgers = [
        (
            ledger,
            tuple([(_printed(past), past.type.kind, past.amount, past.times) for past in entries.values()]),
        )
        for ledger, entries in state.history.items()
    ]
    return frozenset(ledgers), frozenset(map(places.of, state.fallen))


def _attachment(attached: Attachment, places: "_Places") -> Hashable:
    return (
        attached.lasting.card,
        attached.lasting.slot,
        attached.owner,
        places.of(attached.card),
        attached.player,
        attached.row,
        tuple(attached.modifier) if attached.modifier else None,
        attached.times,
        _printed(attached.secret) if attached.secret else None,
        attached.paid,
        attached.progress,
        attached.entered > 0,
    )


def _paused(state: State, places: "_Places") -> Hashable:
    if not state.choice:
        return None
    frames = [_frame(frame, places) for frame in state.stack]
    return state.choice.player, tuple(map(places.of, state.choice.options)), tuple(frames), state.steps


def _frame(frame: Frame, places: "_Places") -> Hashable:
    names = [(name, tuple(map(places.of, frame.names[name]))) for name in sorted(frame.names)]
    return (
        frame.program.card,
        frame.program.slot,
        frame.position,
        frame.batch,
        frame.owner,
        places.of(frame.unit),
        frame.row,
        frame.amount,
        frame.attachment > 0,
        tuple(names),
        tuple([tuple(map(places.of, units)) for units in frame.loops]),
    )


class _Places:
    """Names what an effect refers to by where it is now."""

    def __init__(self, state: State, units: list[Unit]) -> None:
        self._state = state
        # By `entered`. A unit that has left is given the next number when it is first mentioned.
        self.units = {unit.entered: at for at, unit in enumerate(units)}
        self._cards: dict[Card, int] = {}

    def of(self, item: Unit | Card | CardType | int | str | None) -> Hashable:
        if isinstance(item, Unit):
            number = self.units.setdefault(item.entered, len(self.units))
            if item.present:
                return "unit", number
            if self._state.ruleset.is_rich:
                return "left", number, item.row, _rich_unit(item), self._card(item.card)
            return "left", number, item.row, _unit(item)
        if isinstance(item, Card):
            return self._card(item)
        return ("hero", item.name) if isinstance(item, CardType) else item

    def _card(self, card: Card) -> Hashable:
        if not self._cards:
            state = self._state
            cards = [card for player in state.players for card in (*player.hand, *player.deck)]
            if state.ruleset.is_rich:
                # Only rich cards can follow a card any further.
                cards += [card for player in state.players for card in player.graveyard]
                cards += [unit.card for unit in state.units()]
                cards += [attached.secret for attached in state.attached if attached.secret]
            self._cards = {each: at for at, each in enumerate(cards)}
        return self._cards.get(card), _printed(card)
