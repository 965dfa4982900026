"""The texts that bring a name in: a choice, a loop and an aim."""

from gamebatch.documents.text import Json, fold
from gamebatch.games.gwentstone.wording.effects import Wording, steps_of
from gamebatch.games.gwentstone.wording.nouns import OTHER, READER, Noun
from gamebatch.games.gwentstone.wording.selections import Name, is_several, mentioned

_USUAL_NAMES = {"self", "it", "row", "target", "subject", "source", "card"}


def options_text(words: Wording, where: str = "in") -> str:
    """Such as "an enemy minion", or "one of 3 random cards"."""
    selector = words.written["from"]
    noun = words.filtered(selector)
    text = noun.one(where) if noun else words.selection(selector, where)
    return f"one of {text}" if is_several(selector) else text


def bound(words: Wording, key: str, usual: str) -> tuple[Wording, str]:
    """The phrases inside "then", and the label that the text gives the name where "it" will not do."""
    name, group = words.written.get("as", usual), words.group_of(words.written[key])
    head = (
        "hero"
        if "ero" in group
        else "minion"
        if "inion" in group or group in ("row", "neighbours")
        else "card"
    )
    later, label = f"the chosen {head}" if usual == "chosen" else f"that {head}", ""
    if words.is_alone_in(name, words.written["then"]):
        later = "it"
    elif name != usual and (words.names.keys() - _USUAL_NAMES or _binds(words.written["then"])):
        later, label = f"the {name}", f" (the {name})"
    return words.naming(**{name: Name(later, group=group)}), label


def _binds(effect: Json) -> bool:
    """Whether it has a choice or a loop of its own."""
    return any(
        "as" in step
        or "from" in step
        or "in" in step
        or _binds([step.get("then") or [], step.get("else") or []])
        for step in steps_of(effect)
    )


def is_inline(words: Wording) -> bool:
    """Whether a choice can be left to the verb, as in "deal 2 damage to an enemy"."""
    name, then, selector = words.written.get("as", "chosen"), words.written["then"], words.written["from"]
    keeps_all = type(selector) is str or not selector.keys() & {"most", "least", "first", "last", "random"}
    start = selector if type(selector) is str else selector["from"]
    is_a_group = type(start) is str and (
        start == "row" or start not in (*words.names, "ownHero", "enemyHero")
    )
    is_needed_throughout = all(name in mentioned(step) for step in steps_of(then))
    return (
        keeps_all
        and is_a_group
        and is_needed_throughout
        and words.leads_with(name, then)
        and "else" not in words.written
    )


def choice_text(words: Wording) -> str:
    written, chooser = words.written, words.player("by")
    name, then = written.get("as", "chosen"), steps_of(written["then"])
    inner, label = bound(words, "from", "chosen")
    if is_inline(words) and not label and (noun := words.filtered(written["from"])):
        # Whoever discards picks the card, unless the text says otherwise.
        if chooser is OTHER and words.word(then[0])[0].name != "discard":
            noun = noun.followed_by(f"of {chooser.whose} choice")
        inner.names[name].noun = noun
        return inner.effect(then)
    choice = words.player_does(chooser, "choose", options_text(words) + label)
    is_short = len(then) == 1 and not inner.is_open(then) and chooser is READER
    branches = words.branches("if there is none", inner.but(is_order=is_short or words.is_order))
    return f"{choice}{', and' if is_short else ':'} {branches}"


def loop_text(words: Wording) -> str:
    inner, label = bound(words, "in", "each")
    items = ("each of " if is_several(words.written["in"]) else "") + words.selector("in")
    return f"for {items}{label}, {inner.effect(words.written['then'])}"


def aimed_text(words: Wording, aim: str, effect: Json) -> str:
    """An ability, with what it is aimed at."""
    aim = fold(aim)
    if aim == "nothing":
        return words.effect(effect)
    name = "row" if aim.endswith("row") else "target"
    side = words.enemy if aim.startswith("enemy") else words.own if aim.startswith("friendly") else None
    noun = Noun("row" if name == "row" else "minion", (side.adjective,) if side else ())
    later = "that row" if name == "row" else "it" if words.is_alone_in(name, effect) else "that minion"
    # It goes for the group that a text would find such minions in.
    group = f"{aim.removesuffix('row').removesuffix('minion')}Minions"
    if words.leads_with(name, effect):
        return words.naming(**{name: Name(later, noun, group)}).effect(effect)
    text = words.naming(**{name: Name(later, group=group)}).effect(effect)
    if not mentioned(effect) & {name, "thisRow"}:
        return f"{text} (aim this at {noun.one()})"
    return f"choose {noun.one()}. {text[:1].upper()}{text[1:]}"
