"""A state and a step as the page draws them."""

from zlib import crc32

from gamebatch.documents.text import Json, clip
from gamebatch.games.gwentstone.core.effects.machine import describe_choice
from gamebatch.games.gwentstone.core.pieces import HERO_ROW, Card, Unit
from gamebatch.games.gwentstone.core.state import Player, State
from gamebatch.games.gwentstone.presenting.board import option_text
from gamebatch.games.gwentstone.presenting.secrets import who_may_ask, who_sees
from gamebatch.games.gwentstone.presenting.sentences import Narrator, command_text
from gamebatch.kit import Step

_LONGEST_DESCRIPTION = 400
# What a skin's expressions can read of a card.
CARD_FACTS: dict[str, type] = {
    **dict.fromkeys(("name", "zone", "counterText"), str),
    **dict.fromkeys(("owner", "mana", "attack", "health", "baseAttack", "baseHealth", "nameHash"), int),
    **dict.fromkeys(("tank", "frozen", "spent", "hasAbility"), bool),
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


def held(card: Card, owner: int) -> dict[str, Json]:
    return _piece(Unit(card, owner, HERO_ROW, -1), "hand")


def _side(player: Player, hand: int | None) -> dict[str, Json]:
    return {"hero": _piece(player.hero, "hero"), "mana": player.mana, "deck": len(player.deck), "hand": hand}


def scene(state: State, hands: list[int | None]) -> dict[str, Json]:
    """`hands` says where the recording keeps each player's hand."""
    choice = describe_choice(state)
    if choice:
        choice |= {
            "options": list(map(option_text, choice["options"])),
            "seenBy": who_may_ask({"command": "getChoice"}, state),
        }
    return {
        "round": state.round,
        "turn": state.turn,
        "over": state.is_over,
        "winner": state.winner,
        "rows": [[_piece(minion, "table") for minion in row] for row in state.rows],
        "players": list(map(_side, state.players, hands)),
        "choice": choice,
    }


def told(step: Step[State], narrator: Narrator) -> dict[str, Json]:
    """`seenBy` lists the players who may know something, and is null where both may."""
    events = [
        {key: event[key] for key in ("event", "rule", "card", "source", "target") if key in event}
        | {"text": narrator.tell(event), "seenBy": who_sees(event)}
        for event in step.events
    ]
    narrator.learn(step.state)
    command = step.action.to_json() if step.action else {}
    answer = {key: value for key, value in (step.entry or {}).items() if key in ("output", "gameEnded")}
    return {
        "label": command_text(step.action) if step.action else "start of the game",
        "command": command or None,
        "events": events,
        "refusal": step.refusal._asdict() if step.refusal else None,
        "answer": answer or None,
        "seenBy": who_may_ask(command, step.state),
    }
