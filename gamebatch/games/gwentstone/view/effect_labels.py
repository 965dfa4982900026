"""Attached effects in a few words, for the text board and the viewer."""

from gamebatch.games.gwentstone.effects.compiler import WORDS
from gamebatch.games.gwentstone.engine.pieces import Attachment, Card
from gamebatch.games.gwentstone.engine.programs import EXTRA_TURN, GRANT, LOAN, Lasting, Modifier
from gamebatch.games.gwentstone.engine.progress import MARKS
from gamebatch.games.gwentstone.engine.state import State, opponent_of
from gamebatch.games.gwentstone.wording.effects import Wording
from gamebatch.games.gwentstone.wording.lasting import granted_parts

KEYWORD_WORDS = {"doubleAttack": "double attack", "cannotAttack": "cannot attack"}
_MOMENTS = {"turnStart": "turn start", "turnEnd": "turn end", "roundStart": "round start"}


def keywords_text(keywords: list[str]) -> str:
    return ", ".join(KEYWORD_WORDS.get(keyword, keyword) for keyword in keywords)


def effect_label(attached: Attachment, viewer: int | None = None) -> str:
    """Such as "War Crier: +2 attack until the next turn end"."""
    if attached.secret:
        return f"secret: {attached.secret.type.name}" if viewer in (None, attached.owner) else "a secret"
    changes = _modifier_text(attached.modifier) if attached.modifier else _role_text(attached.lasting)
    counts = ", ".join(f"{count} counted" for slot, count in attached.progress if not slot.endswith(MARKS))
    return ": ".join(filter(None, [attached.lasting.card, changes, counts])) + _duration_text(attached)


def labels_on(state: State, card: Card) -> list[str]:
    return list(filter(None, (effect_label(each) for each in state.attached if each.card is card)))


def stats_in_hand(state: State, card: Card) -> tuple[int, int]:
    """The attack and the health that a minion's buffs would give it if it were placed now."""
    buffs = [each.modifier for each in state.attached if each.card is card and each.modifier]
    return max(0, card.attack + sum(each.attack for each in buffs)), card.health + sum(
        each.health for each in buffs
    )


def _role_text(lasting: Lasting) -> str:
    if lasting.role != GRANT:
        return {LOAN: "borrowed", EXTRA_TURN: "an extra turn"}.get(lasting.role, "")
    return " ".join(
        filter(None, [", ".join(sorted(lasting.tags)), granted_parts(Wording(WORDS), lasting.written)])
    )


def effects_on(state: State, player: int = 0, row: int = -1) -> list[Attachment]:
    """The effects on one player or on one row."""
    return [each for each in state.attached if not each.card and (each.player, each.row) == (player, row)]


def _modifier_text(modifier: Modifier) -> str:
    amounts = {"attack": modifier.attack, "health": modifier.health, "cost": modifier.cost}
    changes = [f"{amount:+} {stat}" for stat, amount in amounts.items() if amount]
    for verb, keywords in (("gains", modifier.gains), ("loses", modifier.loses)):
        if keywords:
            changes.append(f"{verb} {keywords_text(sorted(keywords))}")
    return ", ".join(changes)


def _duration_text(attached: Attachment) -> str:
    until = attached.lasting.until
    if until is None:
        return ""
    player = {"you": attached.owner, "opponent": opponent_of(attached.owner)}.get(until.whose)
    whose = f" of player {player}" if player else ""
    if attached.times > 1:
        return f" for {attached.times} more {_MOMENTS[until.event]}s{whose}"
    return f" until the next {_MOMENTS[until.event]}{whose}"
