"""The order in which cuts are tried.

Our own engine repairs each cut and throws out those that lose a pinned command, so the other engine, which
is slow to start, is asked only about cuts that stand a chance.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import plural
from gamebatch.games.gwentstone.actions.base import Move
from gamebatch.games.gwentstone.actions.moves import (
    PlaceCard,
)
from gamebatch.games.gwentstone.actions.queries import (
    GetCardAtPosition,
    GetCardsInHand,
    GetCardsOnTable,
    GetFrozenCardsOnTable,
    GetPlayerHero,
    GetPlayerMana,
)
from gamebatch.games.gwentstone.rules import GwentStoneScenario, game_of
from gamebatch.games.gwentstone.scenarios.export import with_java_seed
from gamebatch.games.gwentstone.testing import cuts
from gamebatch.games.gwentstone.testing.cuts import Plans
from gamebatch.games.gwentstone.testing.plans import Intent, plans_of, repaired, scenario_of
from gamebatch.kit import Trial

T = TypeVar("T")


class Size(NamedTuple):
    commands: int
    games: int
    cards: int
    # Cheaper cards make no file shorter, but they let later cuts succeed.
    mana: int


def _size(plans: Plans) -> Size:
    cards = [card for plan in plans for deck in plan.decks for card in deck]
    heroes = [hero for plan in plans for hero in plan.heroes]
    priced = [card for card in cards + heroes if card.mana > 0]
    return Size(sum(len(plan.intents) for plan in plans), len(plans), len(cards), len(priced))


def _size_text(plans: Plans) -> str:
    size, cards = _size(plans), len(cuts.card_ids(plans))
    return f"{plural(size.games, 'game')}, {plural(size.commands, 'command')}, {plural(cards, 'card')}"


class Shrinking:
    def __init__(self, scenario: GwentStoneScenario, trial: Trial) -> None:
        self.trial = trial
        self.ruleset = game_of(scenario).ruleset
        games = [
            game if game.setup.shuffle else game._replace(setup=with_java_seed(game.setup))
            for game in scenario.games
        ]
        plans = repaired(plans_of(self.ruleset, games), self.ruleset, trial.open_rules)
        if not plans:
            raise file_error(scenario.document.name, "there is no game to shrink")
        # The smallest that still fail.
        self.plans: Plans = plans

    def run(self) -> None:
        self.trial.start(scenario_of(self.plans, self.ruleset), _size_text(self.plans))
        self._cut_tail()
        self._until_stable()
        self.plans = _pinned(self.plans, ())
        self._until_stable()
        self._ask_before_the_last_command()

    def _ask_before_the_last_command(self) -> None:
        *earlier, last = self.plans
        if not last.intents:
            return
        of_players = (
            cls(player) for cls in (GetCardsInHand, GetPlayerMana, GetPlayerHero) for player in (1, 2)
        )
        queries = [
            Intent(query, 1, {}, []) for query in (GetCardsOnTable(), GetFrozenCardsOnTable(), *of_players)
        ]
        asking = [*earlier, last._replace(intents=last.intents[:-1] + queries)]
        # The repair drops the queries that an open rule would answer.
        asking = repaired(asking, self.ruleset, self.trial.open_rules) or asking
        self.trial.probe(scenario_of(asking, self.ruleset))

    def _until_stable(self) -> None:
        size = None
        while size != _size(self.plans):
            size = _size(self.plans)
            self._cut_games()
            self._cut_in_bulk()
            self._cut_chunks(cuts.card_ids, lambda plans, ids: cuts.without_cards(plans, set(ids)))
            self._cut_chunks(_loose_intents, _without_intents)

    def _cut_tail(self) -> None:
        """Drop all that follows the failure, and pin the commands that lead to it."""
        place = self.trial.place()
        game, step = (place.game, place.step) if place else self._first_failing_step()
        self._try(_up_to(self.plans, game, step))
        place = self.trial.place()
        *earlier, last = self.plans
        if last.intents and isinstance(last.intents[-1].action, GetCardAtPosition):
            # The whole table shows the same, wherever the card ends up.
            table = Intent(GetCardsOnTable(), 1, {}, [])
            self._try([*earlier, last._replace(intents=[*last.intents[:-1], table])], or_equal=True)
        last_step = len(self.plans[-1].intents) - 1
        self.plans = _pinned(self.plans, (last_step, place.blamed_step if place else None))

    def _first_failing_step(self) -> tuple[int, int]:
        """A crash may come long after the last entry that was written, so halving finds its place."""
        plans = self.plans
        steps = [(game, step) for game, plan in enumerate(plans) for step in range(-1, len(plan.intents))]
        low, high = 0, len(steps) - 1
        while low < high:
            middle = (low + high) // 2
            if self._try(_up_to(plans, *steps[middle])):
                high = middle
            else:
                low = middle + 1
        return steps[low]

    def _cut_games(self) -> None:
        if len(self.plans) > 1 and not self._try(self.plans[-1:]):
            self._cut_chunks(
                lambda plans: range(len(plans) - 1),
                lambda plans, gone: [plan for index, plan in enumerate(plans) if index not in gone],
            )
            # With one seed, games that share a deck go on sharing it as it is cut.
            orders = {frozenset(card.id for card in deck): deck for plan in self.plans for deck in plan.decks}
            alike = [
                plan._replace(
                    seed=self.plans[-1].seed,
                    decks=tuple(orders[frozenset(card.id for card in deck)] for deck in plan.decks),
                )
                for plan in self.plans
            ]
            placings = cuts.keeping(alike, lambda intent: isinstance(intent.action, PlaceCard))
            if not self._try(cuts.without_turn_ends(placings)):
                self._try(alike, or_equal=True)

    def _cut_in_bulk(self) -> None:
        self._try(cuts.keeping(self.plans, lambda intent: isinstance(intent.action, Move)))
        self._try(cuts.keeping(self.plans, lambda intent: not intent.failing))
        self._try_until_one_holds(list(cuts.cheapened(self.plans)))
        self._try(cuts.with_fights_baked_in(self.plans, self.ruleset))
        for index in range(len(self.plans)):
            self._try(cuts.with_one_blow(self.plans, index, self.ruleset))
        self._try_until_one_holds([cuts.in_order_of_use(self.plans, drop) for drop in (True, False)])

    def _try_until_one_holds(self, candidates: list[Plans]) -> None:
        """Try each without its ends of turn, and then the first two as they are."""
        for candidate in [*map(cuts.without_turn_ends, candidates), *candidates[:2]]:
            if self._try(candidate):
                return

    def _cut_chunks(
        self, parts: Callable[[Plans], Sequence[T]], without: Callable[[Plans, Sequence[T]], Plans]
    ) -> None:
        """Delta debugging: try to drop halves, then quarters, down to single parts, from the end."""
        chunk = len(parts(self.plans))
        while chunk:
            end = len(parts(self.plans))
            while end > 0:
                gone = parts(self.plans)[max(0, end - chunk) : end]
                self._try(without(self.plans, gone))
                end -= chunk
            chunk = (chunk + 1) // 2 if chunk > 1 else 0

    def _try(self, rough: Plans, or_equal: bool = False) -> bool:
        plans = repaired(rough, self.ruleset, self.trial.open_rules)
        if not plans or _size(plans) > _size(self.plans):
            return False
        if _size(plans) == _size(self.plans) and not or_equal:
            return False
        if not self.trial.keeps(scenario_of(plans, self.ruleset), _size_text(plans)):
            return False
        self.plans = plans
        return True


def _up_to(plans: Plans, game: int, step: int) -> Plans:
    return [*plans[:game], plans[game]._replace(intents=plans[game].intents[: step + 1])]


def _pinned(plans: Plans, steps: tuple[int | None, ...]) -> Plans:
    last = [intent._replace(pinned=index in steps) for index, intent in enumerate(plans[-1].intents)]
    return [*plans[:-1], plans[-1]._replace(intents=last)]


def _loose_intents(plans: Plans) -> list[Intent]:
    return [intent for plan in plans for intent in plan.intents if not intent.pinned]


def _without_intents(plans: Plans, gone: Sequence[Intent]) -> Plans:
    identities = set(map(id, gone))
    return cuts.keeping(plans, lambda intent: id(intent) not in identities)
