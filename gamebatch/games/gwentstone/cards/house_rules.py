"""A pack's "settings" and its cards that replace others: reading them, and combining several packs'."""

from collections.abc import Mapping, Sequence
from copy import copy
from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple

from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.records import Field, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import COUNT, Integer, ListOf, MapOf, Name, Pattern
from gamebatch.documents.text import Json, JsonPath, fold, show, suggestion
from gamebatch.games.gwentstone.actions import COMMANDS, MOVES
from gamebatch.games.gwentstone.engine.rules import CHOICE_PENDING, EMPTY_POSITION, ENDINGS, REFUSALS
from gamebatch.games.gwentstone.engine.ruleset import CardType
from gamebatch.games.gwentstone.engine.settings import Settings

if TYPE_CHECKING:
    from gamebatch.games.gwentstone.cards.packs import Pack

# Each number's key in a pack, with its name in `Settings`.
_NUMBERS = {
    "heroHealth": ("hero_health", Field(Integer(1), "The health that heroes start with. Default: 30.")),
    "rowSize": ("row_size", Field(Integer(1, 20), "The most minions in a row. Default: 5.")),
    "maxRoundMana": ("max_round_mana", Field(COUNT, "The most mana that one round gives. Default: 10.")),
    "maxMana": ("max_mana", Field(COUNT, "The most mana that a player can hold. Default: no limit.")),
    "openingHand": ("opening_hand", Field(Integer(0, 100), "Cards drawn before round 1's own. Default: 0.")),
    "cardsPerRound": ("cards_per_round", Field(Integer(0, 100), "Cards drawn each round. Default: 1.")),
    "handLimit": ("hand_limit", Field(Integer(1), "The most cards in a hand. Default: no limit.")),
}
_NEEDED = {"endPlayerTurn": "no turn could end", "choose": "no choice could be answered"}
_WORDED = [*REFUSALS, EMPTY_POSITION, *(rule for rule, _ in ENDINGS.values())]
_RULE = Pattern(r"[0-9]+(\.[0-9]+)+", 'a rule\'s number in quotes, such as "5.1.2"')
# The moves whose checks a pack may put in another order.
_WITH_CHECKS = [name for name in MOVES if name not in _NEEDED]
# Checks are made in the order of their numbers, but each of these two comes straight after an earlier one.
_COMES_AFTER = {"5.0.6": "5.0.1", "5.9.1": "5.1.1"}
# No other check is made until these have passed.
_ALWAYS_FIRST = ("5.0.1", "5.0.6", "5.0.2", "5.0.3", "5.8.1", "5.8.2")
# Only the checks that usually follow this one need it: they ask about the ability.
_HAS_ABILITY = "5.0.5"
SETTINGS = Record(
    {key: field for key, (_, field) in _NUMBERS.items()}
    | {
        "messages": Field(
            MapOf(
                Name("message", _WORDED, 'refusals are 5.x.y, and the endings "3.4.1", "3.4.2" and "9.7"'),
                Pattern(r".*\S.*", "a message of one line"),
            ),
            "New words for refusals and endings, by rule number.",
        ),
        "checkOrder": Field(
            MapOf(Name("command with checks", _WITH_CHECKS), ListOf(_RULE, least=1)),
            "For a command, the rules that it checks first, in order.",
        ),
        "commandsOff": Field(
            ListOf(Name("command", [*COMMANDS, *MOVES])), "Commands that the game does not have."
        ),
    },
    closed=True,
)

# What a pack sets, by its path under "settings". Two packs must agree wherever they share a path.
HouseRules = dict[tuple[str, ...], Any]


def read_settings(value: Json, path: JsonPath, report: Report) -> HouseRules:
    errors = len(report.errors)
    fields = SETTINGS.read(value, path, report)
    if fields is None or len(report.errors) > errors:
        return {}
    found: HouseRules = {(key,): fields[key] for key in _NUMBERS if key in fields}
    for rule, message in fields.get("messages", {}).items():
        found["messages", rule] = message
    for command, listed in fields.get("checkOrder", {}).items():
        if _is_possible_order(command, listed, (*path, "checkOrder", command), report):
            found["checkOrder", command] = _whole_order(command, listed)
    for index, command in enumerate(fields.get("commandsOff", [])):
        if command in _NEEDED:
            cause = f"{show(command)} cannot be turned off, since {_NEEDED[command]}"
            report.error((*path, "commandsOff", index), cause)
        found["commandsOff", command] = True
    return found


def _is_possible_order(command: str, listed: list[str], path: JsonPath, report: Report) -> bool:
    errors, usual = len(report.errors), usual_order(command)
    for index, rule in enumerate(listed):
        if rule not in usual:
            checks = ", ".join(usual)
            report.error((*path, index), f"{command} has no check {show(rule)}; it has {checks}")
        elif rule in listed[:index]:
            report.error((*path, index), f"{show(rule)} is listed twice")
    if len(report.errors) == errors and (pair := _impossible_pair(usual, listed)):
        rule, needed = pair
        cause = f"{rule} cannot come before {needed} ({show(REFUSALS[needed].message, 200)})"
        report.error(
            (*path, listed.index(rule)), f"{cause}, since it can be checked only once that has passed"
        )
    return len(report.errors) == errors


def usual_order(command: str) -> list[str]:
    """The numbers of a move's checks, in the order that it makes them."""
    order = [*MOVES[command].check_numbers(), CHOICE_PENDING.rule]
    for rule, earlier in _COMES_AFTER.items():
        if rule in order and earlier in order:
            order.remove(rule)
            order.insert(order.index(earlier) + 1, rule)
    return order


def _impossible_pair(usual: list[str], listed: list[str]) -> tuple[str, str] | None:
    """A listed rule, and a later one that must pass before it can be checked."""
    for rule, later in combinations(listed, 2):
        if later in (*_ALWAYS_FIRST, _HAS_ABILITY) and usual.index(later) < usual.index(rule):
            return rule, later
    return None


def _whole_order(command: str, listed: list[str]) -> tuple[str, ...]:
    """The checks that the others need and the unlisted ones of rule 5.0, then the listed, then the rest."""
    usual = usual_order(command)
    first = [
        rule for rule in usual if rule in _ALWAYS_FIRST or (rule.startswith("5.0.") and rule not in listed)
    ]
    return tuple(dict.fromkeys((*first, *listed, *usual)))


class _Said(NamedTuple):
    value: Any
    pack: "Pack"


def combined_settings(packs: Sequence["Pack"], problems: list[Diagnostic]) -> Settings:
    """What the packs set between them. Where they disagree, that is added to `problems`."""
    said: dict[tuple[str, ...], _Said] = {}
    for pack in packs:
        for path, value in pack.house_rules.items():
            first = said.setdefault(path, _Said(value, pack))
            if first.value != value:
                cause = (
                    f"{_named(pack)} sets this to {_shown(value)}, but {_named(first.pack)} "
                    f"sets it to {_shown(first.value)}; make them agree, or leave one out"
                )
                problems.append(pack.document.diagnostic(("settings", *path), cause))

    def under(key: str) -> dict[str, Any]:
        return {path[1]: said[path].value for path in sorted(said) if path[0] == key}

    settings = Settings(
        **{name: said[key,].value for key, (name, _) in _NUMBERS.items() if (key,) in said},
        messages=under("messages"),
        check_order=under("checkOrder"),
        commands_off=frozenset(under("commandsOff")),
    )
    if settings.hand_limit is not None and settings.opening_hand > settings.hand_limit:
        limiter = _named(said["handLimit",].pack)
        cause = (
            f'{settings.opening_hand} cards do not fit the "handLimit" of {settings.hand_limit} in {limiter}'
        )
        problems.append(said["openingHand",].pack.document.diagnostic(("settings", "openingHand"), cause))
    return settings


def replacements(
    packs: Sequence["Pack"], known: Mapping[str, CardType], problems: list[Diagnostic]
) -> dict[str, CardType]:
    """The packs' cards that take the place of one of the `known` cards, by name."""
    said: dict[str, _Said] = {}
    for pack in packs:
        for index, card in enumerate(pack.cards):
            if not card.replaces:
                continue
            first = said.setdefault(card.name, _Said(card, pack))
            cause = _why_it_cannot_replace(card, known)
            if not cause and first.value.record != card.record:
                cause = (
                    f"{_named(pack)} and {_named(first.pack)} replace {show(card.name)} differently; "
                    "make them agree, or leave one out"
                )
            if cause:
                problems.append(pack.document.diagnostic(("cards", index, "name"), cause))
    return {name: first.value for name, first in said.items()}


def _why_it_cannot_replace(card: CardType, known: Mapping[str, CardType]) -> str | None:
    if card.name not in known:
        spelt = next((name for name in known if fold(name) == fold(card.name)), None)
        if spelt:
            return f"write the name exactly as the card that it replaces has it: {show(spelt)}"
        remedy = suggestion(card.name, known) or '; add the pack that has it, or take out "replaces"'
        return f"there is no card {show(card.name)} to replace{remedy}"
    if (card.kind == "hero") != (known[card.name].kind == "hero"):
        return "only a hero can replace a hero, and a hero can replace no other card"
    return None


def heroes_with_health(cards: Mapping[str, CardType], health: int) -> dict[str, CardType]:
    """Copies of the heroes, since other rulesets share the originals."""
    heroes = {name: copy(card) for name, card in cards.items() if card.kind == "hero"}
    for hero in heroes.values():
        hero.defaults = hero.defaults._replace(health=health)
    return heroes


def _named(pack: "Pack") -> str:
    return f"the pack {show(pack.name)}"


def _shown(value: Any) -> str:
    return ", ".join(value) if isinstance(value, tuple) else show(value, 200)
