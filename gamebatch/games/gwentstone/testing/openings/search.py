"""Choosing, among all attempts at a position, the nearest one that keeps a game's test as it is."""

from collections.abc import Callable, Iterator
from itertools import product
from operator import attrgetter
from typing import NamedTuple

from gamebatch.documents.errors import Diagnostic
from gamebatch.games.gwentstone.engine.state import State, opponent_of
from gamebatch.games.gwentstone.testing.openings.props import props_of
from gamebatch.games.gwentstone.testing.openings.rehearsal import Attempt, attempt
from gamebatch.games.gwentstone.testing.openings.staging import HERO, Freezing, Spending, Tactics

MOST_ROUNDS = 200
# How many rounds more than the cards need are tried, for fillers to die in and for mana to come out even.
_EXTRA_ROUNDS = 8
_OTHER_SEEDS = 40
_REPRICED_CARDS = 5
_ESSENTIAL = ("the table", "the hands")
_CONDITION = ("which minions are frozen", "which minions are spent", "the heroes' health")
_COSTS = ("minions' costs", "costs in hand", "the heroes' costs")
_ROUND = "the round"


class Verdict(NamedTuple):
    """How a game's own commands go after an opening."""

    # Each expectation that no longer holds, and each move whose acceptance changes.
    faults: list[Diagnostic]
    # The commands whose output changes.
    changed: list[int]


class Found(NamedTuple):
    attempt: Attempt
    verdict: Verdict
    # What is not as the position has it.
    differences: list[str]

    def distance(self) -> tuple[int, ...]:
        return (
            len(self.verdict.faults),
            sum(part in self.differences for part in _ESSENTIAL),
            self.attempt.aims_at_empty_row,
            len(self.verdict.changed),
            sum(part in self.differences for part in _CONDITION),
            sum(part in self.differences for part in _COSTS),
            "who starts a round" in self.differences,
            len(self.differences),
            len(self.attempt.moves),
        )


def nearest(goal: State, seed: int, judge: Callable[[Attempt], Verdict]) -> Found | None:
    """None if no attempt gets the position's minions onto the table."""
    # A plain game hardly ever has these as a setup does, so they are not worth a longer search.
    tolerated = {_ROUND, f"player {opponent_of(goal.turn)}'s mana"}
    best: tuple[Found, Tactics] | None = None

    def consider(tactics: Tactics, seed: int) -> bool:
        """Whether the search can end."""
        nonlocal best
        if (made := attempt(goal, tactics, seed)) is None:
            return False
        found = Found(made, judge(made), differences(goal, made.state))
        if best is None or found.distance() < best[0].distance():
            best = found, tactics
        return not any(found.distance()[:4]) and tolerated.issuperset(found.differences)

    any(consider(tactics, seed) for tactics in _all_tactics(goal))
    if best is None or any(best[0].distance()[:3]):
        # As a last resort the mana stays wrong, and a card that the test pays for costs the difference.
        for tactics in _all_tactics(goal):
            if tactics.spending == "own costs":
                for index in (*range(min(len(goal.active.hand), _REPRICED_CARDS)), HERO):
                    consider(tactics._replace(repriced=index), seed)
    if best and (goal.ruleset.packs or goal.ruleset.plugins):
        # The fault may lie in a random pick.
        for other in range(_OTHER_SEEDS):
            if best[0].verdict.faults:
                consider(best[1], other)
    return best[0] if best else None


def _all_tactics(goal: State) -> Iterator[Tactics]:
    """Those that could matter for this position, the more faithful first."""
    props, minions = props_of(goal.ruleset), list(goal.minions())
    spendings: list[Spending] = ["own costs"]
    if props.fire:
        spendings.append("environment")
    if minions:
        spendings.append("other costs")
    if not all(any(player.rows) for player in goal.players):
        spendings += ["any row", "costly hero"]
    freezings: list[Freezing] = ["none"]
    if any(minion.frozen for minion in minions):
        freezings = ["at most", "at least", "none"]
    sweepers = [0]
    if any(player.hero.health < player.hero.card.stats.health for player in goal.players):
        sweepers = [1, 2, 0]
    elif any(player.deck for player in goal.players):
        sweepers = [0, 1, 2]
    hero_uses = [True, False] if goal.active.hero.spent else [False]
    starters = (goal.starting_player, opponent_of(goal.starting_player))
    for starter, spending, rounds, freezing, sweeper, uses_hero in product(
        starters, spendings, _round_counts(goal), freezings, sweepers, hero_uses
    ):
        yield Tactics(rounds, starter, spending, freezing, sweeper, uses_hero)


def _round_counts(goal: State) -> list[int]:
    settings = goal.ruleset.settings
    for_cards, for_mana = 1, []
    for player in goal.players:
        minions = [minion for row in player.rows for minion in row]
        cards = len(minions) + len(player.hand) - settings.opening_hand
        for_cards = max(for_cards, -(-cards // max(settings.cards_per_round, 1)))
        for needed in (player.mana, player.mana + sum(minion.card.mana for minion in minions)):
            rounds = 0
            while needed > 0 and rounds < MOST_ROUNDS:
                rounds += 1
                needed -= min(rounds, settings.max_round_mana)
            for_mana += [rounds, rounds + 1, rounds + 2]
    # From here on all rounds give the same mana.
    own = min(goal.round, max(settings.max_round_mana, for_cards))
    counts = [own, *sorted({*range(for_cards, for_cards + _EXTRA_ROUNDS + 1), *for_mana})]
    return [count for count in dict.fromkeys(counts) if for_cards <= count <= MOST_ROUNDS]


def differences(goal: State, reached: State) -> list[str]:
    ours, theirs = _parts(goal), _parts(reached)
    if ours["the table"] != theirs["the table"]:
        ours = {name: part for name, part in ours.items() if "minions" not in name}
    if ours["the hands"] != theirs["the hands"]:
        del ours["costs in hand"]
    return [name for name, part in ours.items() if part != theirs[name]]


def _parts(state: State) -> dict[str, object]:
    def of_minions(*names: str) -> object:
        return [list(map(attrgetter(*names), row)) for row in state.rows]

    players = state.players
    return {
        "the table": of_minions("type.name", "attack", "health"),
        "the hands": [[card.json | {"mana": 0} for card in player.hand] for player in players],
        "costs in hand": [[card.mana for card in player.hand] for player in players],
        "the decks": [[card.json for card in player.deck] for player in players],
        "minions' costs": of_minions("card.mana"),
        "which minions are frozen": of_minions("frozen"),
        "which minions are spent": of_minions("spent"),
        "minions' counters and text": of_minions("counters", "keywords", "type.is_silenced"),
        **{f"player {player.number}'s mana": player.mana for player in players},
        **{f"player {player.number}'s hero": player.hero.type.name for player in players},
        "the heroes' costs": [player.hero.card.mana for player in players],
        "the heroes' health": [player.hero.health for player in players],
        "which heroes are spent": [player.hero.spent for player in players],
        "the graveyards": state.ruleset.is_rich
        and [[card.json for card in player.graveyard] for player in players],
        "the attached effects": [(each.lasting.card, each.times) for each in state.attached],
        "who starts a round": state.starting_player,
        _ROUND: min(state.round, state.ruleset.settings.max_round_mana),
    }
