"""Reading the house rules under a pack's "settings"."""

from itertools import combinations
from typing import Any

from gamebatch.documents.records import Field, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import BOOLEAN, COUNT, Integer, ListOf, MapOf, Name, Pattern
from gamebatch.documents.text import Json, JsonPath, show
from gamebatch.games.gwentstone.actions import COMMANDS, MOVES
from gamebatch.games.gwentstone.engine.rules import CHOICE_PENDING, EMPTY_POSITION, ENDINGS, REFUSALS

# Each single value's key in a pack, with its name in `Settings`.
NUMBERS = {
    "heroHealth": ("hero_health", Field(Integer(1), "The health that heroes start with. Default: 30.")),
    "rowSize": ("row_size", Field(Integer(1, 20), "The most minions in a row. Default: 5.")),
    "maxRoundMana": ("max_round_mana", Field(COUNT, "The most mana that one round gives. Default: 10.")),
    "maxMana": ("max_mana", Field(COUNT, "The most mana that a player can hold. Default: no limit.")),
    "openingHand": ("opening_hand", Field(Integer(0, 100), "Cards drawn before round 1's own. Default: 0.")),
    "cardsPerRound": ("cards_per_round", Field(Integer(0, 100), "Cards drawn each round. Default: 1.")),
    "handLimit": ("hand_limit", Field(Integer(1), "The most cards in a hand. Default: no limit.")),
    "buffsAbsorbDamage": (
        "buffs_absorb_damage",
        Field(BOOLEAN, "Health that a modifier added takes damage with it when it goes (rule 10.4)."),
    ),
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
    {key: field for key, (_, field) in NUMBERS.items()}
    | {
        "messages": Field(
            MapOf(
                Name(
                    "message",
                    _WORDED,
                    'refusals are 5.x.y, and the endings "3.4.1", "3.4.2", "9.7" and "11.12.x"',
                ),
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
    found: HouseRules = {(key,): fields[key] for key in NUMBERS if key in fields}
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
