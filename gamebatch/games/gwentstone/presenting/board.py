"""The table in the viewer: what is recorded for the scripts in page/ to draw."""

from importlib.resources import files
from itertools import compress, count
from operator import is_not
from zlib import crc32

from gamebatch.documents.text import Json, clip
from gamebatch.games.gwentstone.core.commands.choices import GetChoice
from gamebatch.games.gwentstone.core.effects.machine import describe_choice
from gamebatch.games.gwentstone.core.pieces import HERO_ROW, Card, Unit
from gamebatch.games.gwentstone.core.ruleset import Ruleset
from gamebatch.games.gwentstone.core.state import Player, State
from gamebatch.games.gwentstone.presenting.drawing import option_text
from gamebatch.games.gwentstone.presenting.rules_text import rules_text
from gamebatch.games.gwentstone.presenting.sentences import EVENT_NAMES
from gamebatch.kit import Board, BoardSource, LookOf, SkinTerms

_LONGEST_DESCRIPTION = 400
# What a skin's expressions can read of a card.
_CARD_FACTS: dict[str, type] = {
    **dict.fromkeys(("name", "zone", "counterText"), str),
    **dict.fromkeys(("owner", "mana", "attack", "health", "baseAttack", "baseHealth", "nameHash"), int),
    **dict.fromkeys(("tank", "frozen", "spent", "hasAbility"), bool),
    "counters": dict,
}


class CardTable(Board[State]):
    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        # The names of the cards that are drawn on the page.
        self._names: set[str] = set()
        # A hand may hold thousands of cards, so it is recorded as a change to the one before.
        # Changes are numbered across the page, and each scene brings those that are new.
        self._change_count = 0
        # Each player's latest hand, and the number of the change that made it.
        self._hands: dict[int, list[Card]] = {}
        self._last_change: dict[int, int] = {}

    def source(self) -> BoardSource:
        script = _asset("cards.js", "animation.js", "board.js")
        return BoardSource(_asset("board.html"), _asset("board.css"), script)

    def skin_terms(self) -> SkinTerms:
        return SkinTerms(
            default=_asset("skin.json"),
            noun="card",
            kinds={"minion": ("card",), "hero": ("card",), "environment": ("card",), "hidden": ()},
            facts=_CARD_FACTS,
            reserved=("kind", "id", "description"),
            events=EVENT_NAMES,
            roles=("card", "source", "target"),
        )

    def named_kinds(self) -> dict[str, str]:
        return {name: card.kind for name, card in self._ruleset.cards.items()}

    def artwork(self, look_of: LookOf) -> Json:
        cards = []
        for name in sorted(self._names):
            card = self._ruleset.cards[name]
            text = rules_text(card, self._ruleset)
            cards.append({"name": name, "look": look_of(card.kind, name), "text": text})
        return {"cards": cards, "hiddenLook": look_of("hidden", "")}

    def start_game(self) -> None:
        self._hands.clear()
        self._last_change.clear()

    def scene(self, state: State) -> Json:
        self._names |= {unit.type.name for unit in state.units()}
        changes = [change for player in state.players if (change := self._hand_change(player))]
        return {
            "round": state.round,
            "turn": state.turn,
            "over": state.is_over,
            "winner": state.winner,
            "rows": [[_piece(minion, "table") for minion in row] for row in state.rows],
            "players": list(map(self._side, state.players)),
            "choice": _choice(state),
            "handChanges": changes,
        }

    def _side(self, player: Player) -> dict[str, Json]:
        return {
            "hero": _piece(player.hero, "hero"),
            "mana": player.mana,
            "deck": len(player.deck),
            "hand": self._last_change.get(player.number),
        }

    def _hand_change(self, player: Player) -> dict[str, Json] | None:
        """Record how a player's hand differs from the last scene's, if it does."""
        before, hand = self._hands.setdefault(player.number, []), player.hand
        start = _shared_start(before, hand) if _lost_cards(before, hand) else len(before)
        if start == len(before) == len(hand):
            return None
        shared_end = _shared_start(before[start:][::-1], hand[start:][::-1])
        added = hand[start : len(hand) - shared_end]
        removed = len(before) - shared_end - start
        change = {
            "before": self._last_change.get(player.number),
            "start": start,
            "removed": removed,
            "added": [_piece(Unit(card, player.number, HERO_ROW, -1), "hand") for card in added],
        }
        before[start : start + removed] = added
        self._names |= {card.type.name for card in added}
        self._last_change[player.number] = self._change_count
        self._change_count += 1
        return change


def _asset(*names: str) -> str:
    return "\n".join((files(__package__) / "page" / name).read_text("utf-8") for name in names)


def _choice(state: State) -> dict[str, Json] | None:
    choice = describe_choice(state)
    if choice is None:
        return None
    return choice | {
        "options": list(map(option_text, choice["options"])),
        "seenBy": GetChoice().seen_by(state),
    }


def _piece(unit: Unit, zone: str) -> dict[str, Json]:
    card = unit.card
    return {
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
        "tank": card.type.tank,
        "frozen": unit.frozen,
        "spent": unit.spent,
        "hasAbility": card.type.has_ability or bool(card.type.triggers),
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
