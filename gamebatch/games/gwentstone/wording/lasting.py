"""What lasts, in words: auras, buffs, and the effects that are attached or granted."""

from collections.abc import Mapping

from gamebatch.documents.text import Json, fold, joined
from gamebatch.games.gwentstone.effects.event_types import MOMENTS
from gamebatch.games.gwentstone.wording.choices import aimed_text
from gamebatch.games.gwentstone.wording.effects import Wording, sentence, steps_of
from gamebatch.games.gwentstone.wording.nouns import OTHER, READER, article, third_person
from gamebatch.games.gwentstone.wording.selections import Name, is_several
from gamebatch.games.gwentstone.wording.triggers import TriggerText, can_precede_a_moment, ordinal

# What a minion does that gains each keyword, and one that loses it.
_KEYWORDS = {
    "tank": (("be", "a tank"), ("be", "not a tank")),
    "doubleattack": (("can", "attack twice a turn"), ("cannot", "attack twice a turn")),
    "untargetable": (("cannot", "be aimed at by enemies"), ("can", "be aimed at")),
    "cannotattack": (("cannot", "attack"), ("can", "attack")),
}
_AS_AN_ORDER = {"can": "be able to", "cannot": "be unable to"}


def own_text(words: Wording, written: Mapping[str, Json], holder: str) -> list[str]:
    """The auras and the triggers of a card, or of an effect that it attaches, as sentences."""
    in_play: list[str] = []
    elsewhere: list[str] = []
    for aura in written.get("auras") or ():
        (elsewhere if aura.get("in") else in_play).append(_aura_text(words.but(written=_given(aura))))
    for trigger in written.get("triggers") or ():
        is_elsewhere = trigger.get("in") or (trigger.get("of") == "self" and holder == "secret")
        text = str(TriggerText(trigger, words, "card" if is_elsewhere else holder))
        (elsewhere if is_elsewhere else in_play).append(text)
    if holder == "secret" and len(in_play) > 1:
        in_play.append("Only the first of these to come fires.")
    return in_play + elsewhere


def _given(written: Mapping[str, Json]) -> dict[str, Json]:
    return {key: value for key, value in written.items() if value is not None}


def _aura_text(words: Wording) -> str:
    written = words.written
    whiles = [f"this is in {words.own.whose} {words.keyword('in')}"] if "in" in written else []
    whiles += [words.condition("if")] if "if" in written else []
    noun = words.filtered(written["target"])
    subject = noun.words(True) if noun else words.selector("target")
    if (
        noun
        and noun.place == "your hand"
        and written.keys() & {"attack", "health", "gains", "loses"} == set()
    ):
        # A card has a cost only in the hand.
        subject = f"your {noun.words(True, '')}"
    elif subject == "this" and len(whiles) == 1 and whiles[0].startswith("this "):
        subject = "it"
    text = _statement(words, subject, _changes(words, "have"), bool(noun) or is_several(written["target"]))
    return sentence(f"while {' and '.join(whiles)}, {text}" if whiles else text)


def _changes(words: Wording, verb: str) -> list[tuple[str, str]]:
    """What a modifier does, each part as a verb and the rest."""
    written = words.written
    stats = [words.signed(key, key) for key in ("attack", "health") if key in written]
    changes = [(verb, " and ".join(stats))] if stats else []
    if "cost" in written:
        is_on_hero = "ero" in words.group_of(written["target"])
        changes.append(
            ("have", f"an ability that costs {cost_text(words, 'cost')}")
            if is_on_hero
            else ("cost", cost_text(words, "cost"))
        )
    for key, column in (("gains", 0), ("loses", 1)):
        changes += [_KEYWORDS[fold(keyword)][column] for keyword in written.get(key, ())]
    return changes


def _statement(words: Wording, subject: str, changes: list[tuple[str, str]], is_plural: bool = False) -> str:
    if words.is_order:
        return f"have {subject} {joined(f'{_AS_AN_ORDER.get(verb, verb)} {rest}' for verb, rest in changes)}"
    if is_plural:
        parts = (
            f"{'are' if verb == 'be' else verb} {rest.replace('a tank', 'tanks')}" for verb, rest in changes
        )
        return f"{subject} {joined(parts)}"
    return f"{subject} {joined(f'{third_person(verb)} {rest}' for verb, rest in changes)}"


def cost_text(words: Wording, key: str) -> str:
    """Such as "1 less for each enemy minion"."""
    text = words.quantity(key, "less" if words.is_negative(key) else "more")
    return text.replace(" equal to ", ", by ", 1) if text.startswith(("less", "more")) else text


def buff_text(words: Wording) -> str:
    written = words.written
    stats = [key for key in ("attack", "health") if key in written]
    if written.keys() & {"cost", "gains", "loses"}:
        noun = words.filtered(written["target"])
        subject = noun.words(True) if noun else words.selector("target")
        changes = [
            ("become", rest) if rest == "a tank" else (verb, rest) for verb, rest in _changes(words, "gain")
        ]
        return _statement(
            words, subject, changes, bool(noun) or is_several(written["target"])
        ) + duration_text(words)
    target = words.selector("target")
    if written["target"] == "self" and not any(map(words.is_negative, stats)):
        text = words.does(target, "gain", " and ".join(words.quantity(key, key) for key in stats))
    else:
        text = f"give {target} {_changes(words, '')[0][1]}"
    return text + duration_text(words)


def duration_text(words: Wording) -> str:
    return f" until {_moment_text(words)}" if "until" in words.written else ""


def _moment(words: Wording) -> tuple[str, str, str]:
    """Its edge, whose it is, and its period, such as "end", "your", "turn"."""
    moment = next(moment for name, moment in MOMENTS.items() if fold(name) == words.keyword("until"))
    whose = "the" if moment.whose == "either" else words.side(moment.whose).whose
    return (
        "end" if moment.event == "turnEnd" else "start",
        whose,
        "round" if moment.event == "roundStart" else "turn",
    )


def _moment_text(words: Wording) -> str:
    (edge, whose, period), times = _moment(words), words.written.get("times", 1)
    if times == 1:
        # The end of a turn may be that of this one, but a start is always a later one's.
        return f"the {edge} of {whose} {'next ' if edge == 'start' else ''}{period}"
    if edge == "end" and type(times) is int:
        # The end of the present turn counts too, if it is that player's.
        if whose != "the" and not words.is_own_turn:
            return f"the {ordinal(times)} time that {whose} turn ends"
        later = times if whose == words.enemy.whose else times - 1
        return f"the end of {whose} {'next turn' if later == 1 else f'{ordinal(later)} turn from now'}"
    if times == 2 and edge == "start":
        return f"the start of {whose} {period} after next"
    if type(times) is int:
        return f"the {edge} of {whose} {ordinal(times)} {period} from now"
    return f"the {edge} of {whose} {period} has come a number of times equal to {words.expression('times')}"


def attached_text(words: Wording) -> str:
    """It is never in quotes, since its "you" stays the player who attached it."""
    written = words.written
    holder, opening = written.get("to", "you"), ""
    inner = words.but(
        event="", is_order=False, is_being_played=False, is_own_turn=False, names=dict(words.names)
    )
    if holder not in ("you", "opponent", "row", "self"):
        name = words.selector("to")
        if type(holder) is not str or name.startswith("each "):
            opening, name = f"for {name}: ", "it"
        inner = inner.naming(self=Name(name))
    parts = [text.removesuffix(".") for text in own_text(inner, written, "effect")]
    triggers = [TriggerText(trigger, inner, "effect") for trigger in written.get("triggers", ())]
    span = duration_text(words).lstrip() or ("" if len(triggers) == len(parts) else "from now on")
    if len(parts) > 1 and (ending := next((each for each in triggers if each.written.get("once")), None)):
        if steps_of(ending.written["effect"]) or ending.conditions or span.startswith("until"):
            parts[parts.index(str(ending).removesuffix("."))] += ", and all this ends"
        else:
            parts.remove(str(ending).removesuffix("."))
            span = f"until {ending.when()}"
    elif len(parts) == 1 == len(triggers):
        parts, span = _one_trigger(words, triggers[0], parts[0], span)
    text = "; ".join(part[:1].lower() + part[1:] for part in parts)
    text = f"{span}, {text}" if span and text else text
    if "then" in written:
        moment, effect = f"at {_moment_text(words)}", inner.effect(written["then"])
        last = f"{moment}, {effect}" if opening or not can_precede_a_moment(effect) else f"{effect} {moment}"
        text = f"{text}; {last}" if text else last
    return opening + text


def _one_trigger(words: Wording, trigger: TriggerText, text: str, span: str) -> tuple[list[str], str]:
    """A trigger that fires at the very moments that its effect counts says so in one phrase."""
    times = words.written.get("times", 1)
    if not span:
        is_on_minion = words.written.get("to", "you") not in ("you", "opponent", "row")
        return [text], "" if trigger.written.get("once") or is_on_minion else "for the rest of the game"
    edge, whose, period = _moment(words)
    usual = f"At the {edge} of {'each' if whose == 'the' else whose} {period}, "
    if (times == 1 or (type(times) is int and edge == "start")) and text.startswith(usual):
        when = _moment_text(words) if times == 1 else f"the {edge} of each of {whose} next {times} {period}s"
        return [f"at {when}, {text.removeprefix(usual)}"], ""
    return [text], span


def granted_parts(words: Wording, written: Mapping[str, Json]) -> str:
    """What a grant gives, as the minion's own text."""
    own = words.but(own=READER, enemy=OTHER, event="", is_order=False, is_nested=False, is_being_played=False)
    own = own.naming(self=Name("this"))
    sentences = own_text(own, written, "card")
    if ability := written.get("ability"):
        sentences.append(f"Ability: {sentence(aimed_text(own, ability['aim'], ability['effect']))}")
    return " ".join(sentences)


def grant_text(words: Wording) -> str:
    target, parts = words.selector("target"), granted_parts(words, words.written)
    tags = [article(tag) for tag in words.written.get("tags", ())]
    until = f"{duration_text(words).lstrip()}, " if "until" in words.written else ""
    if not tags:
        return f'{until}give {target} "{parts}"'
    return f"{until}make {target} {joined(tags)}" + (f' with "{parts}"' if parts else "")
