"""The options of a pending choice as the board offers them, each with a label of its own."""

from collections import Counter
from typing import NamedTuple

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine.machine import describe_option
from gamebatch.games.gwentstone.engine.pieces import Card, CardType
from gamebatch.games.gwentstone.engine.state import ROW_OWNERS, State
from gamebatch.games.gwentstone.web.places import row_name


class Option(NamedTuple):
    label: str
    # Where it is on the board, or "".
    spot: str
    # For a card that is not on the board: its `name`, and its `facts` in words.
    card: dict[str, str] | None


def options_of(state: State) -> list[Option]:
    if not state.choice:
        return []
    player, options = state.choice
    described = [describe_option(state, player, option) for option in options]
    offered = []
    for option, about, label in zip(options, described, _labels(described, player), strict=True):
        spot = _spot(about, player)
        is_card = not spot and isinstance(option, Card | CardType)
        offered.append(
            Option(label, spot, {"name": about["name"], "facts": _facts(option)} if is_card else None)
        )
    return offered


def _spot(about: dict[str, Json], player: int) -> str:
    if "handIdx" in about:
        return f"hand:{player}:{about['handIdx']}"
    if "x" in about:
        return f"card:{about['x']}:{about['y']}"
    return f"hero:{about['playerIdx']}" if "playerIdx" in about else ""


def _labels(described: list[dict[str, Json]], player: int) -> list[str]:
    """Options that share a name also say where they are, and failing that, are counted."""
    names = Counter(about["name"] for about in described)
    triggers = {(about["name"], about["trigger"]) for about in described if "trigger" in about}
    trigger_counts = Counter(name for name, _ in triggers)
    labels = []
    for about in described:
        label = about["name"] + (_place(about, player) if names[about["name"]] > 1 else "")
        if "trigger" in about and trigger_counts[about["name"]] > 1:
            label += f", trigger {about['trigger'] + 1}"
        labels.append(label)
    totals, seen = Counter(labels), Counter[str]()
    for index, label in enumerate(labels):
        seen[label] += 1
        if totals[label] > 1:
            labels[index] = f"{label} ({seen[label]} of {totals[label]})"
    return labels


def _place(about: dict[str, Json], player: int) -> str:
    if "handIdx" in about:
        return f" (hand, card {about['handIdx'] + 1})"
    if "x" in about:
        whose = "your" if ROW_OWNERS[about["x"]] == player else "enemy"
        return f" ({whose} {row_name(about['x'])}, card {about['y'] + 1})"
    if "playerIdx" in about:
        return " (yours)" if about["playerIdx"] == player else " (enemy)"
    return ""


def _facts(option: Card | CardType) -> str:
    """As it is printed, since a buff on a card in a deck is hidden."""
    if isinstance(option, CardType):
        return option.kind
    card, stats = option.type, option.stats
    kind = f"{stats.attack} attack, {stats.health} health" if card.is_minion else card.kind
    return f"{stats.mana} mana, {kind}" + (", tank" if card.tank else "")
