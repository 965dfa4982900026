"""The table in the viewer: what is recorded for the scripts in page/ to draw."""

from collections.abc import Iterable
from functools import partial
from itertools import compress, count
from operator import is_not
from zlib import crc32

from gamebatch.documents.text import Json, clip
from gamebatch.games.gwentstone.actions.choices import GetChoice
from gamebatch.games.gwentstone.actions.rich_queries import keywords_of
from gamebatch.games.gwentstone.engine.machine import describe_choice
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, Attachment, Card, Unit
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.state import Player, State, opponent_of
from gamebatch.games.gwentstone.view.drawing import option_text
from gamebatch.games.gwentstone.view.effect_labels import effect_label, effects_on, labels_on, stats_in_hand
from gamebatch.games.gwentstone.view.rules_text import rules_text
from gamebatch.games.gwentstone.view.sentences import EVENT_NAMES
from gamebatch.kit import Board, BoardSource, LookOf, SkinTerms
from gamebatch.system.assets import page_asset

_LONGEST_DESCRIPTION = 400
_MOST_BURIED_NAMES = 40
_MARKS = ("silence", "effects", "doubleAttack", "untargetable", "cannotAttack")
_KINDS = ("minion", "hero", "environment", "spell", "secret")
# What a skin's expressions can read of a card.
_CARD_FACTS: dict[str, type] = {
    **dict.fromkeys(("name", "zone", "counterText"), str),
    **dict.fromkeys(("owner", "mana", "attack", "health", "baseAttack", "baseHealth", "nameHash"), int),
    **dict.fromkeys(("tank", "frozen", "spent", "hasAbility"), bool),
    "counters": dict,
    # With a dot, these cannot clash with a calculation of a skin.
    **{f"has.{mark}": bool for mark in _MARKS},
    "printed.mana": int,
    "shown.name": str,
    "shown.nameSize": int,
}


class CardTable(Board[State]):
    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        # The player whose knowledge is all that the page may hold, if any.
        self._viewer: int | None = None
        # The names of the cards that are drawn on the page.
        self._names: set[str] = set()
        # A hand may hold thousands of cards, so it is recorded as a change to the one before.
        # Changes are numbered across the page, and each scene brings those that are new.
        self._change_count = 0
        # Each player's latest hand, and the number of the change that made it.
        self._hands: dict[int, list[Card]] = {}
        self._last_change: dict[int, int] = {}

    def keep_to(self, player: int) -> bool:
        self._viewer = player
        return True

    def include(self, names: Iterable[str]) -> None:
        """Give these cards artwork, whether or not a scene has them."""
        self._names.update(names)

    def source(self) -> BoardSource:
        return BoardSource(_asset("board.html"), _asset("board.css"), _asset("board.js"))

    def skin_terms(self) -> SkinTerms:
        return SkinTerms(
            default=_asset("skin.json"),
            noun="card",
            kinds={**dict.fromkeys(_KINDS, ("card",)), "hidden": ()},
            facts=_CARD_FACTS,
            reserved=("kind", "id", "description"),
            events=EVENT_NAMES,
            roles=("card", "source", "target"),
            table_keys={"counters": tuple(self._ruleset.counters)},
        )

    def named_kinds(self) -> dict[str, str]:
        return {name: card.kind for name, card in self._ruleset.cards.items() if card.kind != "rule"}

    def artwork(self, look_of: LookOf) -> Json:
        cards = []
        for name in sorted(self._names):
            card = self._ruleset.cards[name]
            text = rules_text(card, self._ruleset)
            cards.append(
                {
                    "name": name,
                    "look": look_of("spell" if card.kind == "rule" else card.kind, name),
                    "text": text,
                }
            )
        return {
            "cards": cards,
            "hiddenLook": look_of("hidden", ""),
            "rowSize": self._ruleset.settings.row_size,
        }

    def start_game(self) -> None:
        self._hands.clear()
        self._last_change.clear()

    def scene(self, state: State) -> Json:
        self._names |= {unit.type.name for unit in state.units()}
        changes = [change for player in state.players if (change := self._hand_change(player))]
        scene = {
            "round": state.round,
            "turn": state.turn,
            "over": state.is_over,
            "winner": state.winner,
            "rows": [[_in_play(state, minion, "table") for minion in row] for row in state.rows],
            "players": [self._side(state, player) for player in state.players],
            "choice": _choice(state, self._viewer),
            "handChanges": changes,
        }
        if state.ruleset.is_rich:
            scene["rowEffects"] = [self._effects(effects_on(state, row=x)) for x in range(len(state.rows))]
        return scene

    def _side(self, state: State, player: Player) -> dict[str, Json]:
        side = {
            "hero": _in_play(state, player.hero, "hero"),
            "mana": state.mana_seen_by(self._viewer, player),
            "deck": len(player.deck),
            "hand": self._last_change.get(player.number),
        }
        if not state.ruleset.is_rich:
            return side
        attached = effects_on(state, player.number)
        buffed = {
            each.card for each in state.attached if each.modifier and each.card and each.card.type.is_minion
        }
        known_hand = player.hand if self._may_hold(player) else []
        return side | {
            "apparentMana": state.mana_seen_by(opponent_of(player.number), player),
            "buried": len(player.graveyard),
            "graveyard": [card.type.name for card in player.graveyard[-_MOST_BURIED_NAMES:]],
            "secrets": [self._held(each.secret, player, "secret") for each in attached if each.secret],
            "effects": self._effects([each for each in attached if not each.secret]),
            "costs": {card.id: state.cost(card) for card in known_hand if card in state.costs},
            "buffed": {card.id: stats_in_hand(state, card) for card in known_hand if card in buffed},
        }

    def _may_hold(self, player: Player) -> bool:
        """Whether the page may hold this player's hidden cards."""
        return self._viewer in (None, player.number)

    def _held(self, card: Card, player: Player, zone: str) -> dict[str, Json] | None:
        """A card that only its player knows."""
        if not self._may_hold(player):
            return None
        self._names.add(card.type.name)
        return piece_of(Unit(card, player.number, HERO_ROW, -1), zone)

    def _effects(self, attached: list[Attachment]) -> list[Json]:
        self._names |= {each.lasting.card for each in attached} & self._ruleset.cards.keys()
        return [
            {
                "name": each.lasting.card,
                "label": effect_label(each),
                "times": each.lasting.until and each.times,
            }
            for each in attached
        ]

    def _hand_change(self, player: Player) -> dict[str, Json] | None:
        """Record how a player's hand differs from the last scene's, if it does."""
        before, hand = self._hands.setdefault(player.number, []), player.hand
        # A card that comes back to a hand may look as if it had never left.
        may_differ = self._ruleset.is_rich or _lost_cards(before, hand)
        start = _shared_start(before, hand) if may_differ else len(before)
        if start == len(before) == len(hand):
            return None
        shared_end = _shared_start(before[start:][::-1], hand[start:][::-1])
        added = hand[start : len(hand) - shared_end]
        removed = len(before) - shared_end - start
        change = {
            "before": self._last_change.get(player.number),
            "start": start,
            "removed": removed,
            "added": [self._held(card, player, "hand") for card in added],
        }
        before[start : start + removed] = added
        self._last_change[player.number] = self._change_count
        self._change_count += 1
        return change


_asset = partial(page_asset, __package__)


def _choice(state: State, viewer: int | None) -> dict[str, Json] | None:
    choice = describe_choice(state, viewer)
    if choice is None:
        return None
    return choice | {
        "options": list(map(option_text, choice["options"] or ())),
        "seenBy": GetChoice().seen_by(state),
    }


def _in_play(state: State, unit: Unit, zone: str) -> dict[str, Json]:
    piece = piece_of(unit, zone)
    if effects := labels_on(state, unit.card):
        piece["effects"] = effects
    if unit.marks.attack_bonus or unit.marks.health_bonus:
        piece["modifiers"] = [unit.marks.attack_bonus, unit.marks.health_bonus]
    if unit.type.is_silenced:
        piece["silenced"] = True
    if zone == "hero" and unit.card in state.costs:
        piece["cost"] = state.cost(unit.card)
    return piece


def piece_of(unit: Unit, zone: str) -> dict[str, Json]:
    card = unit.card
    return {
        **({"keywords": keywords_of(unit)} if unit.keywords else {}),
        "id": card.id,
        "name": card.type.name,
        "kind": card.type.kind,
        "zone": zone,
        "owner": unit.owner,
        "mana": card.mana,
        "attack": unit.attack,
        "health": unit.health,
        "baseAttack": card.stats.attack,
        "baseHealth": card.stats.health,
        "nameHash": crc32(card.type.name.encode()) >> 2,
        "tank": unit.tank,
        "frozen": unit.frozen,
        "spent": unit.spent,
        "hasAbility": unit.type.has_ability
        or bool(unit.type.triggers or unit.type.auras or unit.type.zone_triggers or unit.type.zone_auras),
        "counters": unit.counters,
        "counterText": ", ".join(f"{count} {kind}" for kind, count in sorted(unit.counters.items())),
        "description": clip(card.stats.description, _LONGEST_DESCRIPTION),
    }


def _lost_cards(before: list[Card], hand: list[Card]) -> bool:
    """Cards join a hand only at its end, so none has left if the last is still in its place."""
    return hand[len(before) - 1 : len(before)] != before[-1:]


def _shared_start(one: list[Card], other: list[Card]) -> int:
    """How many cards two hands begin with alike."""
    differing_places = compress(count(), map(is_not, one, other))
    return next(differing_places, min(len(one), len(other)))
