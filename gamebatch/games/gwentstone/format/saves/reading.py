"""JSON back to a state: a saved one as it was, or a view with its secrets dealt at random."""

from collections import deque
from collections.abc import Sequence
from random import Random
from typing import Any

import orjson

from gamebatch.documents.document import Document, from_value
from gamebatch.documents.records import Field, Record
from gamebatch.documents.report import Report
from gamebatch.documents.text import show
from gamebatch.games.gwentstone.core import table
from gamebatch.games.gwentstone.core.rules import GAME_OVER
from gamebatch.games.gwentstone.core.ruleset import Ruleset
from gamebatch.games.gwentstone.core.state import Occurrence, State
from gamebatch.games.gwentstone.format.card_shapes import numbered
from gamebatch.games.gwentstone.format.pack_finding import OPT_IN_PACKS, pack_from_bytes, shipped_pack
from gamebatch.games.gwentstone.format.rulesets import assemble, load_plugins
from gamebatch.games.gwentstone.format.saves.layout import RULESET, state_shape
from gamebatch.games.gwentstone.format.saves.migrations import upgrade_save, upgrade_view
from gamebatch.games.gwentstone.format.saves.resuming import Resumption, restore_unit
from gamebatch.games.gwentstone.format.saves.versions import SAVE_VERSION, VIEW_VERSION, read_version

Fields = dict[str, Any]
_RULESET = Record({key: Field(shape, required=True) for key, shape in RULESET.items()})


def restore(data: object, plugins: Sequence[str] = ()) -> State:
    """Return the state that was saved. Raises ScenarioError."""
    document = from_value("<state>", data)
    fields, state = _read(document, plugins, is_view=False)
    state.earlier_wins = tuple(fields["earlierWins"])
    state.generator = fields["generator"]
    for player, side in zip(state.players, fields["players"], strict=True):
        hand, deck = (
            [card.with_id(given.get("id", "")) for card, given in side[key]] for key in ("hand", "deck")
        )
        player.hand, player.deck = hand, deque(deck)
    if "resolving" in fields:
        Resumption(state, document, None).resume(fields["resolving"])
    return state


def sample(view: object, rng: Random, plugins: Sequence[str] = ()) -> State:
    """Return a state that fits a view, with the hidden cards dealt at random. Raises ScenarioError."""
    document = from_value("<view>", view)
    fields, state = _read(document, plugins, is_view=True)
    state.generator = rng.getrandbits(48)
    for index, (player, side) in enumerate(zip(state.players, fields["players"], strict=True)):
        known = fields["hand"] if player.number == fields["player"] else []
        if (
            len(known) + len(side["unseen"]) != side["handCount"] + side["deckCount"]
            or len(known) > side["handCount"]
        ):
            raise document.error(("players", index), "the counts do not match the cards listed")
        rng.shuffle(unseen := side["unseen"])
        cards = numbered(known + unseen, f"p{player.number}.sample")
        player.hand, player.deck = cards[: side["handCount"]], deque(cards[side["handCount"] :])
    if "resolving" in fields:
        Resumption(state, document, rng).resume(fields["resolving"])
    return state


def _read(document: Document, plugins: Sequence[str], is_view: bool) -> tuple[Fields, State]:
    report = Report(document, strict=True)
    version = read_version(document, VIEW_VERSION if is_view else SAVE_VERSION)
    ruleset = read_ruleset(document, plugins)
    value = upgrade_view(document, ruleset) if is_view else upgrade_save(document, version, ruleset)
    fields = state_shape(ruleset, is_view).read_or_raise(value, (), report)
    state = _public_state(ruleset, fields)
    entered = [unit.entered for unit in state.units()]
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
            packs.append(pack_from_bytes(f"<pack {pack['name']}>", orjson.dumps(pack["pack"])))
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
        player.mana = side["mana"]
    for x, row in enumerate(fields["table"]):
        for card, status in row:
            restore_unit(table.add_minion(state, card, x), status)
    state.entered = fields["entered"]
    state.round = fields["round"]
    state.give_turn_to(fields["turn"])
    state.is_over, state.winner = fields["isOver"], fields.get("winner")
    state.halt = GAME_OVER if state.is_over else None
    state.this_turn = frozenset(
        Occurrence(seen["event"], seen["player"], seen["unit"], seen["isHero"]) for seen in fields["thisTurn"]
    )
    return state
