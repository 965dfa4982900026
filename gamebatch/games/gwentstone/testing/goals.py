"""What a suite should reach: the list of goals, and the goals that one step meets."""

from collections.abc import Iterator, Sequence

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.actions.base import Action, Query
from gamebatch.games.gwentstone.actions.queries import GetFrozenCardsOnTable
from gamebatch.games.gwentstone.actions.rich_queries import GetAttachedEffects, GetPlayerSecrets
from gamebatch.games.gwentstone.engine.opening import Opening
from gamebatch.games.gwentstone.engine.pieces import CardType
from gamebatch.games.gwentstone.engine.rules import ROWS
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.testing.checks import checks_in, failing_checks, pairs
from gamebatch.games.gwentstone.testing.reachable import Reachable, move_for, reachable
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
        "a round past {most}",
        "over {most} mana",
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
    game = reachable(ruleset)
    checks = checks_in(game)

    def applies(rule: str) -> bool:
        return open_rules or not rule.startswith("5.0.")

    rules = {rule for made in checks.values() for rule in made} | ({"5.0.6"} if game.asks else set())
    goals = [Goal("refusals", rule) for rule in sorted(rules) if applies(rule)]
    for command, made in checks.items():
        goals += [_pair(command, *pair) for pair in pairs(command, made) if all(map(applies, pair))]
    for card in game.cards:
        goals += [Goal("card effects", f"{card.name} {deed}") for deed in _deeds(card, game)]
    for table in (_LITE, _CLASSIC) if ruleset.edition == "classic" else (_LITE,):
        for group, names in table.items():
            goals += [Goal(group, name) for name in _in_this_game(group, names, ruleset)]
    # A query meets its goal only with an answer that is not empty.
    can_answer: dict[type, bool] = {
        GetFrozenCardsOnTable: "freeze" in game.traits,
        GetPlayerSecrets: "secret" in game.traits,
        GetAttachedEffects: any(card.lastings for card in game.cards),
    }
    goals += [Goal("queries", query.command) for query in queries(ruleset) if can_answer.get(query, True)]
    goals += [Goal("open cases", rule) for rule in _OPEN if open_rules]
    groups = list(dict.fromkeys(goal.group for goal in goals))
    return sorted(goals, key=lambda goal: groups.index(goal.group))


def _deeds(card: CardType, game: Reachable) -> list[str]:
    use = "is cast" if card.kind in ("spell", "secret") else "is used"
    deeds = {
        "is placed": card.is_minion and not card.is_token and "placeCard" in game.moves,
        use: move_for(card) in game.moves,
        "triggers": bool(card.all_triggers()),
        "runs out": any(lasting.until for lasting in card.lastings),
    }
    return [deed for deed, can in deeds.items() if can]


def _in_this_game(group: str, names: list[str], ruleset: Ruleset) -> Iterator[str]:
    """Those of a table's goals that the cards and the house rules allow, with this game's numbers."""
    game, settings = reachable(ruleset), ruleset.settings
    move_rules = {move.rule for move in game.moves.values()}
    for name in names:
        rule = name.split()[0]
        needs = [
            not rule.startswith("4.") or rule in game.card_rules,
            not rule.startswith("5.") or rule in move_rules,
            "tank" not in name or "tank" in game.traits,
            not ("frozen" in name or "thaws" in name) or "freeze" in game.traits,
            "attacked" not in name or "5.2" in move_rules,
            group != "lethal damage" or "5.4" in move_rules,
            not ("closes up" in name or "several" in name) or settings.row_size > 1,
            "mana" not in name or settings.max_mana is None or settings.max_mana > settings.max_round_mana,
            "empty deck" not in name or settings.cards_per_round > 0,
        ]
        if all(needs):
            yield name.format(most=settings.max_round_mana)


def queries(ruleset: Ruleset) -> list[type[Query]]:
    """The queries that a suite asks: the course's, and those that the added cards and plug-ins need."""
    return [cls for cls in reachable(ruleset).commands.values() if issubclass(cls, Query)]


def _pair(command: str, *rules: str) -> Goal:
    """It has one name in whatever order the house rules put the two checks."""
    first, second = sorted(rules)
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
        case "effectTriggered":
            yield "card effects", f"{event['effect']} triggers"
        case "revealed":
            yield "card effects", f"{event['name']} triggers"
        case "expired":
            yield "card effects", f"{event['effect']} runs out"
        case "spellCast":
            yield "card effects", f"{event['name']} is cast"
        case "attached" if step.action and step.action.rule == "5.8":
            yield "card effects", f"{event['effect']} is cast"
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
            if any(player.hero.card.id == event["card"] for player in state.players):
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
    if _count(step, "drawn") < 2 * step.state.ruleset.settings.cards_per_round and not all(
        player.deck for player in step.state.players
    ):
        yield "a round starts with an empty deck"


def _count(step: Step[State], kind: str) -> int:
    return [event["event"] for event in step.events].count(kind)
