"""How a text speaks of each event, of its names, and of a change to it."""

from typing import NamedTuple

from gamebatch.documents.expressions import Binary, Call, Constant, Expression, Variable, parse
from gamebatch.documents.text import fold
from gamebatch.games.gwentstone.effects.event_types import EVENT_TYPES
from gamebatch.games.gwentstone.wording.effects import Wording
from gamebatch.games.gwentstone.wording.expressions import rate_of
from gamebatch.games.gwentstone.wording.selections import Name


class Phrase(NamedTuple):
    """How a text speaks of an event."""

    # What its subject does. For a player's event it is a bare verb.
    verb: str
    # The kind of card that a player does it with.
    card: str = ""
    # What its other unit is called, and the preposition that brings that in.
    other: str = "the card that did it"
    link: str = "by"
    # What `cancel` does, and what its `amount` measures.
    cancel: str = "prevent that"
    size: str = "the amount"


_AIM = {"other": "its target", "link": "at"}
PHRASES = {
    "placed": Phrase("is placed"),
    "summoned": Phrase("is summoned"),
    "died": Phrase("dies", other="the card that killed it", link="to"),
    "wouldDie": Phrase(
        "would die", other="the card that would kill it", link="to", cancel="it stays with 1 health"
    ),
    "damaged": Phrase("takes damage", other="the card that dealt it", link="from", size="the damage"),
    "wouldBeDamaged": Phrase(
        "would take damage", "", "the card that deals it", "from", "prevent the damage", "the damage"
    ),
    "prevented": Phrase("is shielded from damage", size="the damage"),
    "dealtDamage": Phrase("deals damage", other="its victim", link="to", size="the damage"),
    "healed": Phrase("is healed", size="the healing"),
    "wouldBeHealed": Phrase("would be healed", cancel="prevent the healing", size="the healing"),
    "attacked": Phrase("is attacked", other="the attacker"),
    "wouldAttack": Phrase("would attack", other="its target", link="", cancel="cancel the attack"),
    "afterAttack": Phrase("attacks", other="its target", link=""),
    "used": Phrase("uses its ability", other="its target", link="on"),
    "wouldUse": Phrase("would use its ability", other="its target", link="on", cancel="cancel the ability"),
    "frozen": Phrase("is frozen"),
    "wouldBeFrozen": Phrase("would be frozen"),
    "thawed": Phrase("thaws"),
    "readied": Phrase("is readied"),
    "silenced": Phrase("is silenced"),
    "wouldBeSilenced": Phrase("would be silenced"),
    "stolen": Phrase("changes sides"),
    "moved": Phrase("changes rows"),
    "became": Phrase("is transformed"),
    "changed": Phrase("has a stat changed"),
    "countersChanged": Phrase("gains or loses counters"),
    "triggered": Phrase("fires"),
    "wouldTrigger": Phrase("would fire", cancel="it does not fire"),
    "played": Phrase("play", "card"),
    "cast": Phrase("cast", "spell", **_AIM),
    "wouldCast": Phrase("would cast", "spell", cancel="counter it", **_AIM),
    "afterCast": Phrase("cast", "spell", **_AIM),
    "drawn": Phrase("draw", "card"),
    "wouldDraw": Phrase("would draw a card", cancel="no card is drawn"),
    "emptyDraw": Phrase("draw from an empty deck", size="the number of such draws so far"),
    "discarded": Phrase("discard", "card"),
    "wouldDiscard": Phrase("would discard", "card", cancel="prevent that"),
    "revealed": Phrase("reveal", "secret"),
    "manaGained": Phrase("gain mana", size="the mana gained"),
    "wouldGainMana": Phrase("would gain mana", cancel="no mana is gained", size="the mana gained"),
    "turnStart": Phrase("at the start of {} turn"),
    "turnEnd": Phrase("at the end of {} turn"),
    "roundStart": Phrase("at the start of each round"),
    "condition": Phrase(""),
}


def event_of(name: str) -> str:
    return next(event for event in PHRASES if fold(event) == fold(name))


def within(words: Wording, event: str) -> Wording:
    """The phrases for a trigger's effect, where nothing more is known of its subject."""
    phrase = PHRASES[event]
    subject = "that player's hero" if EVENT_TYPES[event].is_of_player else "that minion"
    names = {
        "subject": Name(subject),
        "card": Name(f"that {phrase.card}"),
        EVENT_TYPES[event].other: Name(phrase.other),
    }
    return words.naming(**names).but(event=event, amount=phrase.size)


def how_often(words: Wording, amount: Expression) -> str:
    factor, rest = rate_of(amount)
    times = {1: "once", 2: "twice"}.get(factor, f"{factor} times")
    if rest is None or (isinstance(rest, Variable) and rest.name == "amount"):
        return times if rest is None else f"{times} as often"
    match amount:
        case Binary("+", Variable("amount"), more) if rate_of(more).rest is None:
            return f"{how_often(words, more)} more"
    return f"a number of times equal to {words.but(amount='the usual number').value(amount)}"


def change_text(words: Wording) -> str:
    amount = parse(words.written["amount"])
    if words.event == "wouldTrigger":
        return f"it fires {how_often(words, amount)}"
    match amount:
        case Binary("*", Variable("amount"), Constant(2)) | Binary("*", Constant(2), Variable("amount")):
            return f"double {words.amount}"
        case Binary("+" | "-" as symbol, Variable("amount"), change):
            return f"{'increase' if symbol == '+' else 'reduce'} {words.amount} by {words.value(change)}"
        case Call("min", [Variable("amount"), Constant(most)] | [Constant(most), Variable("amount")]):
            return f"limit {words.amount} to {most}"
    return f"change {words.amount} to {words.value(amount)}"
