"""What a suite should reach: the list of goals, and the goals that one step meets."""

from collections.abc import Iterator, Sequence

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.core.commands.base import Action, Query
from gamebatch.games.gwentstone.core.commands.choices import Choose, GetChoice
from gamebatch.games.gwentstone.core.commands.queries import is_about_a_hero
from gamebatch.games.gwentstone.core.effects.machine import Question
from gamebatch.games.gwentstone.core.opening import Opening
from gamebatch.games.gwentstone.core.rules import ROWS
from gamebatch.games.gwentstone.core.ruleset import CardType, Ruleset
from gamebatch.games.gwentstone.core.settings import STANDARD
from gamebatch.games.gwentstone.core.state import State
from gamebatch.games.gwentstone.testing.checks import CHECKS, failing_checks, pairs
from gamebatch.kit import Goal, Step

_LITE = {
    "ties": ["4.8"],
    "kills": ["5.2", "4.5", "4.8", "5.2 with exact damage", "5.2 with excess damage", "a row closes up"],
    "full rows": [f"row {x}" for x in range(ROWS)],
    "lethal damage": ["exact", "excess", "player 1 wins", "player 2 wins"],
    "card effects": [
        "4.3 stops at 0 attack",
        "4.6 on itself",
        "4.6 while the enemy has a tank",
        "5.5 while the enemy has a tank",
        "a tank is attacked",
        "a minion thaws",
    ],
    "games": [
        f"a round past {STANDARD.max_round_mana}",
        f"over {STANDARD.max_round_mana} mana",
        "a round starts with an empty deck",
        "a negative seed",
        "a deck is used again",
        "player 1 starts",
        "player 2 starts",
    ],
}
_CLASSIC = {
    "ties": ["4.7", "4.13"],
    "kills": ["4.11", "4.11 kills several"],
    "card effects": ["4.13 steals a frozen minion", "4.13 steals a tank", "5.6 while the enemy has a tank"],
}
_OPEN = ("3.4", "4.14", "6.7", "6.9")


def all_goals(ruleset: Ruleset, open_rules: bool) -> list[Goal]:
    classic = ruleset.edition == "classic"
    cards = ruleset.playable_cards()
    asks = any(map(_asks, cards))

    def applies(rule: str) -> bool:
        return (open_rules or not rule.startswith("5.0.")) and (classic or rule != "5.1.1")

    moves = [
        command for command in CHECKS if command in ruleset.commands and (asks or command != Choose.command)
    ]
    rules = {rule for command in moves for rule in CHECKS[command]} | ({"5.0.6"} if asks else set())
    goals = [Goal("refusals", rule) for rule in sorted(rules) if applies(rule)]
    goals += [
        _pair(command, *pair) for command in moves for pair in pairs(command) if all(map(applies, pair))
    ]
    for card in cards:
        deeds = {"is placed": card.is_minion, "is used": card.has_ability, "triggers": card.triggers}
        goals += [Goal("card effects", f"{card.name} {deed}") for deed, can in deeds.items() if can]
    for table in (_LITE, _CLASSIC) if classic else (_LITE,):
        goals += [Goal(group, name) for group, names in table.items() for name in names]
    goals += [Goal("queries", query.command) for query in queries(ruleset) if asks or query is not GetChoice]
    goals += [Goal("open cases", rule) for rule in _OPEN if open_rules]
    groups = list(dict.fromkeys(goal.group for goal in goals))
    return sorted(goals, key=lambda goal: groups.index(goal.group))


def queries(ruleset: Ruleset) -> list[type[Query]]:
    """The queries that a suite asks: without packs or plug-ins, only those of the course's format."""
    extended = bool(ruleset.packs or ruleset.plugins)
    commands = ruleset.commands.values()
    return [cls for cls in commands if issubclass(cls, Query) and (extended or cls.is_plain)]


def _asks(card: CardType) -> bool:
    return any(isinstance(step, Question) for program in card.programs() for step in program.steps)


def _pair(command: str, first: str, second: str) -> Goal:
    return Goal("pairs of checks", f"{command} {first} with {second}")


def setup_goals(game: Opening, earlier: Sequence[Opening]) -> Iterator[Goal]:
    yield Goal("games", f"player {game.starting_player} starts")
    if game.seed < 0 and game.shuffle:
        yield Goal("games", "a negative seed")
    if any(deck is other for past in earlier for deck, other in zip(game.decks, past.decks, strict=True)):
        yield Goal("games", "a deck is used again")


def refusal_goals(action: Action, state: State) -> list[Goal]:
    failing = failing_checks(action, state)
    # Only a pair with the first shows the order: the later checks are never reached.
    together = [_pair(action.command, failing[0], later) for later in failing[1:]]
    return [Goal("refusals", rule) for rule in failing[:1]] + together


def step_goals(step: Step[State]) -> Iterator[Goal]:
    if step.action and step.refusal:
        yield from refusal_goals(step.action, step.state)
    elif (
        isinstance(step.action, Query) and step.entry and step.entry["output"] not in (None, [], [[]] * ROWS)
    ):
        yield Goal("queries", step.action.command)
    for event in step.events:
        yield from (Goal(*goal) for goal in _event_goals(event, step))


def _event_goals(event: dict[str, Json], step: Step[State]) -> Iterator[tuple[str, str]]:
    state, rule = step.state, event["rule"]
    match event["event"]:
        case "placed":
            yield "card effects", f"{event['name']} is placed"
            if event["y"] == state.ruleset.settings.row_size - 1:
                yield "full rows", f"row {event['x']}"
        case "triggered":
            yield "card effects", f"{event['name']} triggers"
        case "used" if event is not step.events[-1]:
            yield "card effects", f"{event['name']} is used"
            if state.opponent.tanks:
                yield "card effects", f"{rule} while the enemy has a tank"
        case "tied":
            yield "ties", rule
        case "thawed":
            yield "card effects", "a minion thaws"
        case "attacked" if state.ruleset.cards[event["name"]].tank:
            yield "card effects", "a tank is attacked"
        case "changed":
            yield from (("card effects", name) for name in _change_goals(event, state))
        case "stolen" if minion := state.at((event["x"], event["y"])):
            traits = {"a frozen minion": minion.frozen, "a tank": minion.type.tank}
            yield from (
                ("card effects", f"{rule} steals {trait}") for trait, holds in traits.items() if holds
            )
        case "damaged" if event["health"] <= 0:
            measure = "excess" if event["health"] else "exact"
            if is_about_a_hero(event, state):
                yield "lethal damage", measure
            else:
                yield "kills", f"{rule} with {measure} damage"
        case "died":
            yield "kills", rule
            if event["y"] < len(state.rows[event["x"]]):
                yield "kills", "a row closes up"
            if _count(step, "died") > 1:
                yield "kills", f"{rule} kills several"
        case "gameEnded":
            yield "lethal damage", f"player {event['player']} wins"
        case "roundStart":
            yield from (("games", name) for name in _round_goals(step))


def _change_goals(event: dict[str, Json], state: State) -> Iterator[str]:
    if event["stat"] == "attack" and event["after"] == 0 and event["before"] < 2:
        yield f"{event['rule']} stops at 0 attack"
    if event.get("source") == event["card"]:
        yield f"{event['rule']} on itself"
    if state.opponent.tanks:
        yield f"{event['rule']} while the enemy has a tank"


def _round_goals(step: Step[State]) -> Iterator[str]:
    most = step.state.ruleset.settings.max_round_mana
    if step.state.round > most:
        yield f"a round past {most}"
    if any(player.mana > most for player in step.state.players):
        yield f"over {most} mana"
    if _count(step, "drawn") < 2:
        yield "a round starts with an empty deck"


def _count(step: Step[State], kind: str) -> int:
    return [event["event"] for event in step.events].count(kind)
