"""Moving cards between decks, hands, rows and graveyards, and making new ones (rule 10.1)."""

from collections import deque

from gamebatch.games.gwentstone.engine import modifiers, table, turns
from gamebatch.games.gwentstone.engine.events import (
    announce,
    announce_card,
    announce_unit,
    end_attachments_of,
)
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, Attachment, Card, MadeCard, Unit
from gamebatch.games.gwentstone.engine.programs import LOAN
from gamebatch.games.gwentstone.engine.shuffle import pick_below
from gamebatch.games.gwentstone.engine.state import UNREAD, Player, State, opponent_of

DECK_PLACES = ("deck", "deckTop", "deckBottom")
# Where a card can be sent. "table" is its usual row, and for a secret it is in play.
DESTINATIONS = ("table", "frontRow", "backRow", "otherRow", "hand", *DECK_PLACES, "graveyard")
_ROWS = {"frontRow": {1: 2, 2: 1}, "backRow": {1: 3, 2: 0}}
_HIDDEN_ZONES = ("hand", "deck")


def find(state: State, card: Card) -> tuple[Player, str] | None:
    """Whose hand, deck or graveyard a card is in, if any."""
    for player in state.players:
        for zone, cards in (("hand", player.hand), ("deck", player.deck), ("graveyard", player.graveyard)):
            if card in cards:
                return player, zone
    return None


def move(state: State, item: Unit | Card, to: str, receiver: Player | None, rule: str) -> None:
    """Move a minion or a card. With no `receiver` it stays with its player, or goes back to its lender."""
    if isinstance(item, Card):
        item = state.unit_of(item) or item
    if isinstance(item, Unit) and item.present:
        goes_home = to in (*_HIDDEN_ZONES, *DECK_PLACES, "graveyard") and table.is_on_loan(state, item)
        owner = opponent_of(item.owner) if goes_home else item.owner
        _move_minion(state, item, to, receiver or state.player(owner), rule)
        return
    card = item if isinstance(item, Card) else item.card
    found = find(state, card)
    # A minion that has left play is followed only as far as the graveyard.
    if found is None or (isinstance(item, Unit) and found[1] != "graveyard"):
        return
    holder, zone = found
    receiver = receiver or holder
    if _can_go(state, card, to, receiver):
        _take_out(state, holder, zone, card)
        _put(state, card, to, receiver, rule, zone, holder.number)


def create(state: State, model: Unit | Card, to: str, receiver: Player, rule: str) -> None:
    """Make a new card like this one. A copy of a minion in play, made on the table, is as that is now."""
    printed = model.card if isinstance(model, Unit) else model
    is_in_play = isinstance(model, Unit) and model.present
    if printed.type.kind == "hero" or not printed.type.name or not _can_go(state, printed, to, receiver):
        return
    card = printed.with_id(f"p{receiver.number}.made{state.entered}")
    if isinstance(model, Card):
        card = MadeCard(card.id, card, receiver.number)
    state.entered += 1
    if isinstance(model, Unit) and is_in_play and (row := _row_for(card, to, receiver)) is not None:
        _copy_minion(state, model, card, row, rule)
    else:
        _put(state, card, to, receiver, rule, "pool", receiver.number)


def transform(state: State, minion: Unit, model: Unit | Card, rule: str) -> None:
    """Put a new minion, as the model is printed, in the place of another (rule 10.12)."""
    printed = model.card if isinstance(model, Unit) else model
    if minion.row == HERO_ROW or not minion.present or not printed.type.is_minion:
        return
    row = state.rows[minion.row]
    place = row.index(minion)
    table.remove(state, minion)
    new = table.add_minion(state, printed.with_id(f"p{minion.owner}.made{state.entered}"), minion.row)
    row.insert(place, row.pop())
    new.spent = minion.spent
    new.marks = new.marks._replace(attacks_this_turn=minion.marks.attacks_this_turn)
    announce_unit(state, "became", rule, new, before=minion.type.name)


def set_secret(state: State, card: Card, player: Player, rule: str, paid: int = 0) -> None:
    """Put a secret into play. The opponent learns only that there is one."""
    announce(state, "secretSet", rule, player.number)
    hidden = Attachment(card.type.lastings[0], player.number, 0, player=player.number, secret=card, paid=paid)
    modifiers.attach(state, hidden, rule)


def _row_for(card: Card, to: str, player: Player) -> int | None:
    """The row that a minion goes to, or None if `to` is no place on the table."""
    if to in _ROWS:
        return _ROWS[to][player.number]
    if to == "otherRow":
        return _ROWS["backRow" if card.type.front else "frontRow"][player.number]
    return card.type.home_rows[player.number] if to == "table" else None


def _can_go(state: State, card: Card, to: str, player: Player) -> bool:
    row = _row_for(card, to, player)
    if row is None or (card.type.kind == "secret" and to == "table"):
        return True
    return card.type.is_minion and table.has_room(state, card, row)


def _move_minion(state: State, minion: Unit, to: str, receiver: Player, rule: str) -> None:
    if minion.row == HERO_ROW:
        return
    row = _row_for(minion.card, to, receiver)
    if to == "otherRow":
        is_in_front = minion.row == _ROWS["frontRow"][minion.owner]
        row = _ROWS["backRow" if is_in_front else "frontRow"][receiver.number]
    if row is None:
        table.remove(state, minion)
        _put(state, minion.card, to, receiver, rule, "table", minion.owner)
    elif row != minion.row and table.has_room(state, minion.card, row):
        table.change_row(
            state, minion, row, "moved" if receiver.number == minion.owner else "stolen", rule, None
        )


def _take_out(state: State, holder: Player, zone: str, card: Card) -> None:
    if zone == "hand":
        holder.hand.remove(card)
    elif zone == "deck":
        holder.deck.remove(card)
    else:
        holder.graveyard = tuple(other for other in holder.graveyard if other is not card)
        holder.restless = UNREAD
        state.fallen = tuple(other for other in state.fallen if other is not card)


def _put(state: State, card: Card, to: str, receiver: Player, rule: str, origin: str, holder: int) -> None:
    """Put a card that is nowhere in its place. `origin` is the zone that it came from, and `holder` whose."""
    if to == "table" and card.type.kind == "secret":
        set_secret(state, card, receiver, rule)
        return
    if (row := _row_for(card, to, receiver)) is not None:
        table.place(state, card, row, rule, "summoned")
        return
    if to == "hand" and turns.discard_if_hand_is_full(state, receiver, card, rule):
        return
    zone = "deck" if to in DECK_PLACES else to
    is_unseen = origin in (*_HIDDEN_ZONES, "pool") and zone in _HIDDEN_ZONES
    # A player knows what enters or leaves their hand, and what is made for them.
    knowers = {receiver.number} if zone == "hand" or origin == "pool" else set()
    knowers |= {holder} if origin == "hand" else set()
    seen_by = {"seenBy": sorted(knowers)} if is_unseen else {}
    announce_card(state, "sent", rule, receiver.number, card, origin=origin, zone=zone, **seen_by)
    if zone == "hand":
        receiver.hand.append(card)
    elif zone == "deck":
        _put_in_deck(state, receiver.deck, card, to)
    else:
        end_attachments_of(state, card)
        receiver.graveyard += (card,)


def _put_in_deck(state: State, deck: deque[Card], card: Card, to: str) -> None:
    place = 0 if to == "deckTop" else len(deck)
    if to == "deck":
        state.generator, place = pick_below(state.generator, len(deck) + 1)
    deck.insert(place, card)


def _copy_minion(state: State, model: Unit, card: Card, row: int, rule: str) -> None:
    """It has the model's base stats, counters, silence, frost and attached effects, and is ready."""
    twin = table.add_minion(state, card, row)
    twin.type, twin.counters, twin.frozen = model.type, model.counters, model.frozen
    twin.attack, twin.health = model.attack, model.health
    twin.marks = model.marks._replace(attacks_this_turn=0)
    announce_unit(state, "summoned", rule, twin, x=row, y=len(state.rows[row]) - 1)
    for attached in state.attached:
        if attached.card is model.card and attached.lasting.role != LOAN:
            modifiers.attach(state, attached._replace(card=card), rule)
