"""What `validate` says of a sound pack: effects that can never act, and names and tags that no card has."""

from collections.abc import Iterator

from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.expressions import as_list, parse
from gamebatch.documents.text import Json, JsonPath, fold, show, suggestion, suggestion_or_list
from gamebatch.games.gwentstone.cards.kinds import STAT_KEYS
from gamebatch.games.gwentstone.cards.packs import Pack
from gamebatch.games.gwentstone.effects.compiler import word_of
from gamebatch.games.gwentstone.effects.event_types import EVENT_TYPES
from gamebatch.games.gwentstone.engine.ruleset import Ruleset

Doubts = Iterator[tuple[JsonPath, str]]
# The keys that hold an expression, wherever they stand.
_EXPRESSIONS = {"if", "condition", "amount", "where", "most", "least", "times"}
_EXPRESSIONS |= {"attack", "health", "cost", "costChange"}
_ONLY_ON_MINIONS = ("destroy", "freeze", "steal", "silence", "transform", "move")
_HEROES = ("ownHero", "enemyHero", "heroes")
_IS_HERO, _IS_DEAD = "a hero", "dead by then"


def doubts(pack: Pack, ruleset: Ruleset) -> list[Diagnostic]:
    """They are warnings even under --strict, since such a pack can be played."""
    found: list[tuple[JsonPath, str]] = []
    for index, card in enumerate(pack.document.value.get("cards", [])):
        known = dict.fromkeys(_HEROES, _IS_HERO)
        if fold(card["kind"]) == "hero":
            known["self"] = _IS_HERO
        found += _within(card, ("cards", index), known, ruleset)
    return [pack.document.diagnostic(path, cause, "warning") for path, cause in found]


def _within(part: Json, path: JsonPath, known: dict[str, str], ruleset: Ruleset) -> Doubts:
    """Look through a part of a card. `known` says which selectors are sure to give a hero, or the dead."""
    if type(part) is list:
        for index, item in enumerate(part):
            yield from _within(item, (*path, index), known, ruleset)
    if type(part) is not dict:
        return
    part = {key: value for key, value in part.items() if value is not None and key != "counters"}
    if "on" in part:
        known = _in_trigger(part, known)
    if "do" in part:
        if cause := _why_idle(part, known):
            yield path, f"this can never act: {cause}"
        if word_of(part).name in ("attach", "grant"):
            # What is attached has a `self` of its own.
            known = dict.fromkeys(_HEROES, _IS_HERO)
    for key in ("if", "condition", "where"):
        if key in part and as_list(parse(part[key])) == ["value", False]:
            yield (*path, key), "this can never act: the condition is always false"
    for key, value in part.items():
        if key in _EXPRESSIONS and type(value) is str:
            yield from (((*path, key), cause) for cause in _unknown_words(as_list(parse(value)), ruleset))
        yield from _within(value, (*path, key), known, ruleset)


def _in_trigger(trigger: dict[str, Json], known: dict[str, str]) -> dict[str, str]:
    event, of = fold(trigger["on"]), fold(trigger.get("of", "self"))
    if event == "died":
        return known | dict.fromkeys(("subject", "self") if of == "self" else ("subject",), _IS_DEAD)
    is_about_hero = of in ("ownhero", "enemyhero") or (of == "self" and known.get("self") == _IS_HERO)
    kind = next(kind for name, kind in EVENT_TYPES.items() if fold(name) == event)
    if kind.has_subject and (is_about_hero or kind.is_of_player):
        return known | {"subject": _IS_HERO}
    return known


def _why_idle(effect: dict[str, Json], known: dict[str, str]) -> str | None:
    verb = word_of(effect).name
    if verb in ("damage", "heal", "draw", "summon", "create", "modify", "counter", "mana"):
        amount = effect.get("amount")
        can_subtract = verb in ("modify", "counter", "mana")
        if type(amount) is int and (amount == 0 or (amount < 0 and not can_subtract)):
            return f"its amount is {amount}"
    subjects = {"move": ("card",), "attach": ("to",), "forEach": ("in",), "swap": ("target", "with")}
    for key in subjects.get(verb, ("target",)):
        name = effect.get(key)
        while type(name) is dict:
            name = name["from"]
        # A dead minion can still be moved, out of the graveyard.
        if known.get(name or "") == _IS_DEAD and verb != "move":
            return f'{show(name)} is {_IS_DEAD}; a trigger on "wouldDie" comes before that'
        if known.get(name or "") == _IS_HERO:
            if verb in _ONLY_ON_MINIONS:
                return f"{show(name)} is a hero, and {show(verb)} acts only on minions"
            if fold(effect.get("withStat" if key == "with" else "stat", "")) == "attack":
                return f"{show(name)} is a hero, which has no attack"
    return None


def _unknown_words(tree: list[Json], ruleset: Ruleset) -> Iterator[str]:
    """The names, kinds and tags that an expression asks about, and that no card has."""
    cards = ruleset.cards.values()
    match tree:
        case ["name", str(dotted)] if ".tags." in dotted:
            tag = dotted.partition(".tags.")[2]
            tags = sorted(
                {tag for card in cards for tag in card.tags.union(*(each.tags for each in card.lastings))}
            )
            if tag not in tags:
                yield f"no card has the tag {show(tag)}{suggestion_or_list(tag, tags)}"
        case ["==" | "!=", ["name", str(dotted)], ["value", str(word)]] | [
            "==" | "!=",
            ["value", str(word)],
            ["name", str(dotted)],
        ]:
            # An empty selection has an empty name.
            if dotted.endswith(".name") and word and word not in ruleset.cards:
                yield f"no card has the name {show(word)}{suggestion(word, ruleset.cards)}"
            if dotted.endswith(".kind") and word and word not in STAT_KEYS:
                yield f"no card has the kind {show(word)}{suggestion_or_list(word, STAT_KEYS)}"
        case _:
            for branch in tree:
                if type(branch) is list:
                    yield from _unknown_words(branch, ruleset)
