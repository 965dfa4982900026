"""JSON back to a state: a saved one as it was, or a view with its secrets dealt at random."""

from collections import deque
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from gamebatch.documents.document import Document, from_value
from gamebatch.documents.exact_json import dumps
from gamebatch.documents.records import Field, Record
from gamebatch.documents.report import Report
from gamebatch.documents.text import show
from gamebatch.games.gwentstone.cards.pack_finding import OPT_IN_PACKS, pack_from_bytes, shipped_pack
from gamebatch.games.gwentstone.cards.rulesets import assemble, load_plugins
from gamebatch.games.gwentstone.engine import table
from gamebatch.games.gwentstone.engine.modifiers import recompute
from gamebatch.games.gwentstone.engine.pieces import Card, MadeCard
from gamebatch.games.gwentstone.engine.programs import Occurrence
from gamebatch.games.gwentstone.engine.rules import GAME_OVER
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.state import Player, State, opponent_of
from gamebatch.games.gwentstone.saves.attachments import restore_others, restore_secrets
from gamebatch.games.gwentstone.saves.history import restore_history
from gamebatch.games.gwentstone.saves.layout import (
    RULESET,
    SAVE_VERSION,
    VIEW_VERSION,
    read_version,
    state_shape,
)
from gamebatch.games.gwentstone.saves.places import guess_from_pool, unseen_cards
from gamebatch.games.gwentstone.saves.resuming import Resumption, restore_unit, seen_in_decks
from gamebatch.games.gwentstone.scenarios.card_shapes import WrittenCard, numbered
from gamebatch.migrations.saved_states import upgrade_save, upgrade_view

Fields = dict[str, Any]
_RULESET = Record({key: Field(shape, required=True) for key, shape in RULESET.items()})


def restore(data: object, plugins: Sequence[str] = ()) -> State:
    """Return the state that was saved. Raises ScenarioError."""
    document = from_value("<state>", data)
    fields, state = _read(document, plugins, is_view=False)
    state.earlier_wins = tuple(fields["earlierWins"])
    state.generator = fields["generator"]
    for player, side in zip(state.players, fields["players"], strict=True):
        player.hand = [_saved_card(state, written) for written in side["hand"]]
        player.deck = deque(_saved_card(state, written) for written in side["deck"])
        player.graveyard = tuple(_saved_card(state, written) for written in side.get("graveyard", ()))
    attached = fields.get("attached", [])
    secrets = {each["entered"]: _saved_card(state, each["secret"]) for each in attached if "secret" in each}
    restore_history(state, fields, document)
    restore_secrets(state, attached, secrets, document)
    restore_others(state, attached, document, None)
    if "resolving" in fields:
        Resumption(state, document, None).resume(fields["resolving"])
    return state


def _saved_card(state: State, written: WrittenCard) -> Card:
    card = written.card.with_id(written.fields.get("id", ""))
    if "knownTo" in written.fields:
        card = MadeCard(card.id, card, written.fields["knownTo"])
    _restore_cost(state, card, written.fields)
    return card


def _restore_cost(state: State, card: Card, fields: Mapping[str, Any]) -> None:
    if "cost" in fields:
        state.costs = {**state.costs, card: fields["cost"]}


def sample(view: object, rng: Random, plugins: Sequence[str] = ()) -> State:
    """Return a state that fits a view, with the hidden cards dealt at random. Raises ScenarioError."""
    document = from_value("<view>", view)
    fields, state = _read(document, plugins, is_view=True)
    state.generator = rng.getrandbits(48)
    viewer, attached = fields["player"], fields.get("attached", [])
    secrets = {
        each["entered"]: each["secret"].card.with_id(f"secret{each['entered']}")
        for each in attached
        if "secret" in each
    }
    hidden = [each for each in attached if each.get("isSecret") and "secret" not in each]
    for player in state.players:
        numbers = [each["entered"] for each in hidden if each["owner"] == player.number]
        secrets |= zip(numbers, _deal(state, player, fields, len(numbers), rng, document), strict=False)
    for each in hidden:
        if card := secrets.get(each["entered"]):
            owner = state.player(each["owner"])
            each["paid"] = min(card.mana, owner.mana)
            owner.mana -= each["paid"]
    restore_history(state, fields, document)
    restore_secrets(state, attached, secrets, document)
    if "resolving" in fields:
        Resumption(state, document, rng, viewer).resume(fields["resolving"])
    restore_others(state, attached, document, (viewer, rng))
    if state.ruleset.is_rich:
        _guess_costs(state, viewer)
    for card, written in zip(state.player(viewer).hand, fields["hand"], strict=False):
        _restore_cost(state, card, written.fields)
    return state


def _deal(
    state: State, player: Player, fields: Fields, secret_count: int, rng: Random, document: Document
) -> list[Card]:
    """Fill a player's zones from a view. Returns the cards that stand for the hidden secrets."""
    index = player.number - 1
    side = fields["players"][index]
    known = fields["hand"] if player.number == fields["player"] else []
    unseen, unknown_count = side["unseen"], side.get("unknownCount", 0)
    misfit = document.error(("players", index), "the counts do not match the cards listed")
    total = side["handCount"] + side["deckCount"] + secret_count
    if len(known) + len(unseen) + unknown_count != total or len(known) > side["handCount"]:
        raise misfit
    rng.shuffle(unseen)
    cards = numbered(known + unseen, f"p{player.number}.sample")
    secrets = [card for card in cards[len(known) :] if card.type.kind == "secret"]
    for holder, seen in seen_in_decks(fields.get("resolving", {})).values():
        # A card that was seen in the deck is not in play.
        alike = [card for card in secrets if holder == player.number and card.json == seen.json]
        if alike:
            secrets.remove(alike[0])
    for number in range(unknown_count):
        # A secret that no listed card can be is one of the unknown cards.
        model = guess_from_pool(state, rng, "secret" if len(secrets) < secret_count else None)
        if model is None:
            raise misfit
        made = MadeCard(f"p{player.number}.guess{number}", model, opponent_of(fields["player"]))
        # Most such cards are made in a hand.
        cards.insert(len(known), made)
        if made.type.kind == "secret":
            secrets.append(made)
    rng.shuffle(secrets)
    secrets = sorted(secrets, key=lambda card: card.mana > player.mana)[:secret_count]
    cards = [card for card in cards if card not in secrets] if secrets else cards
    player.hand, player.deck = cards[: side["handCount"]], deque(cards[side["handCount"] :])
    player.graveyard = tuple(numbered(side.get("graveyard", []), f"p{player.number}.buried"))
    return secrets


def _guess_costs(state: State, viewer: int) -> None:
    """Work out what the guessed cards cost. All that the view shows stays as it shows it."""
    twin = state.copy()
    recompute(twin)
    guessed = {card for player in state.players for card in unseen_cards(state, player, viewer)}
    state.costs = {**state.costs, **{card: cost for card, cost in twin.costs.items() if card in guessed}}


def _read(document: Document, plugins: Sequence[str], is_view: bool) -> tuple[Fields, State]:
    report = Report(document, strict=True)
    version = read_version(document, VIEW_VERSION if is_view else SAVE_VERSION)
    ruleset = read_ruleset(document, plugins)
    value = upgrade_view(document, ruleset) if is_view else upgrade_save(document, version, ruleset)
    fields = state_shape(ruleset, is_view).read_or_raise(value, (), report)
    state = _public_state(ruleset, fields)
    entered = [unit.entered for unit in state.units()]
    entered += [attached["entered"] for attached in fields.get("attached", ()) if attached["entered"]]
    if len(set(entered)) < len(entered) or max(entered) >= state.entered:
        raise document.error(("entered",), "each unit needs a number of its own, below this one")
    has_ended = state.winner or any(player.hero.health <= 0 for player in state.players)
    if (has_ended and not state.is_over) or (state.is_over and "resolving" in fields):
        raise document.error(("isOver",), "this does not fit the heroes, the winner or the pending choice")
    return fields, state


def read_ruleset(document: Document, plugins: Sequence[str] = ()) -> Ruleset:
    """The rules that an object names. Its format's reader has checked the version with `read_version`."""
    report = Report(document)
    header = _RULESET.read_or_raise(
        {key: value for key, value in document.value.items() if key in RULESET}, (), report
    )
    packs = []
    for index, pack in enumerate(header["packs"]):
        if "pack" in pack:
            packs.append(pack_from_bytes(f"<pack {pack['name']}>", dumps(pack["pack"])))
        elif pack["name"] in OPT_IN_PACKS:
            packs.append(shipped_pack(pack["name"]))
        else:
            raise document.error(("packs", index), f"no pack named {show(pack['name'])} comes with gamebatch")
    # Data never loads code: the caller must name each plug-in.
    offered = {plugin.name: plugin for plugin in load_plugins(plugins)}
    for index, name in enumerate(header["plugins"]):
        if name not in offered:
            raise document.error(
                ("plugins", index), f"this needs the plug-in {show(name)}; pass it in plugins="
            )
    return assemble(header["edition"], tuple(packs), tuple(offered[name] for name in header["plugins"]))


def _public_state(ruleset: Ruleset, fields: Fields) -> State:
    heroes = [side["hero"] for side in fields["players"]]
    state = State(ruleset, (heroes[0].card, heroes[1].card), [[], []], fields["startingPlayer"])
    for player, side in zip(state.players, fields["players"], strict=True):
        restore_unit(player.hero, side["hero"].fields)
        _restore_cost(state, player.hero.card, side["hero"].fields)
        player.mana = side["mana"]
    for x, row in enumerate(fields["table"]):
        for card, status in row:
            restore_unit(table.add_minion(state, card, x), status)
    for player in state.players:
        player.tanks = len([minion for row in player.rows for minion in row if minion.tank])
    state.entered = fields["entered"]
    state.round = fields["round"]
    state.give_turn_to(fields["turn"])
    state.is_over, state.winner = fields["isOver"], fields.get("winner")
    state.halt = GAME_OVER if state.is_over else None
    state.this_turn = frozenset(
        Occurrence(seen["event"], seen["player"], seen["unit"], seen["isHero"], seen.get("about", ""))
        for seen in fields["thisTurn"]
    )
    return state
