"""Cutting a failing scenario down while the same fault shows.

Our own engine repairs each cut and throws out those that lose a pinned command, so the other engine, which
is slow to start, is asked only about cuts that stand a chance.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from gamebatch.documents.document import decode
from gamebatch.documents.encoding import indented
from gamebatch.documents.errors import file_error
from gamebatch.games.gwentstone.core.commands.base import Move
from gamebatch.games.gwentstone.format.export import export, with_java_seed
from gamebatch.games.gwentstone.game import game_of
from gamebatch.games.gwentstone.testing import cuts
from gamebatch.games.gwentstone.testing.cuts import Plans
from gamebatch.games.gwentstone.testing.plans import Intent, plans_of, repaired, scenario_of
from gamebatch.kit import Options
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loading import read_settled
from gamebatch.replay.loop import all_entries
from gamebatch.tools.conformance.engine import Engine
from gamebatch.tools.conformance.judging import judge_answer
from gamebatch.tools.golden.results import Result
from gamebatch.tools.golden.suite import Case

DEFAULT_RUNS = 300
_WHOLE_STATE: tuple[tuple[str, *tuple[int, ...]], ...] = (
    ("getCardsOnTable",),
    ("getFrozenCardsOnTable",),
    *((query, player) for query in ("getCardsInHand", "getPlayerMana", "getPlayerHero") for player in (1, 2)),
)
T = TypeVar("T")


class Size(NamedTuple):
    commands: int
    games: int
    cards: int
    # Cheaper cards make no file shorter, but they let later cuts succeed.
    mana: int


class Failing(NamedTuple):
    plans: Plans
    content: bytes
    result: Result

    @property
    def size(self) -> Size:
        return _size(self.plans)


def _size(plans: Plans) -> Size:
    cards = [card for plan in plans for deck in plan.decks for card in deck]
    priced = sum(card.mana > 0 for card in cards + [hero for plan in plans for hero in plan.heroes])
    return Size(sum(len(plan.intents) for plan in plans), len(plans), len(cards), priced)


class _OutOfRunsError(Exception):
    pass


class Shrinker:
    def __init__(
        self, scenario: AnyScenario, engine: Engine, name: str, open_rules: bool, max_runs: int
    ) -> None:
        """`name` is the file that the result will be."""
        self.engine = engine
        self.name = name
        self.ruleset = game_of(scenario).ruleset
        self.open_rules = open_rules
        self.max_runs = max_runs
        self.runs = 0
        self.is_done = False
        # A crash often follows from a state that was already wrong.
        self.earlier_difference: Result | None = None
        self._seen: dict[bytes, Result] = {}
        self._on_run: Callable[[], None] = lambda: None
        whole = indented(export(scenario))
        games = [
            game if game.setup.shuffle else game._replace(setup=with_java_seed(game.setup))
            for game in scenario.games
        ]
        plans = repaired(plans_of(self.ruleset, games), self.ruleset, open_rules)
        if not plans:
            raise file_error(scenario.document.name, "there is no game to shrink")
        self.best = self._run(plans)
        if self.best.result.fault is None:
            cause = "the engine gets this file right, so there is nothing to shrink"
            if self._judge(whole).fault:
                cause = "the engine fails only with the open rules or unused decks left in; try --open-rules"
            raise file_error(scenario.document.name, cause)

    def shrink(self, on_run: Callable[[], None]) -> None:
        """`best` holds the smallest failing scenario at every moment."""
        self._on_run = on_run
        try:
            self._cut_tail()
            self._until_stable()
            self.best = self.best._replace(plans=_pinned(self.best.plans, ()))
            self._until_stable()
            self.is_done = True
            self._look_before_the_crash()
        except _OutOfRunsError:
            pass

    def _look_before_the_crash(self) -> None:
        *earlier, last = self.best.plans
        if self.best.result.cause == "mismatch" or not last.intents:
            return
        queries = [Intent(self.ruleset.commands[name](*values), 1, {}, []) for name, *values in _WHOLE_STATE]
        asking = [*earlier, last._replace(intents=last.intents[:-1] + queries)]
        # The repair drops the queries that an open rule would answer.
        result = self._run(repaired(asking, self.ruleset, self.open_rules) or asking).result
        if result.cause == "mismatch":
            # Its first line points into a file that is not kept.
            self.earlier_difference = result._replace(details=result.details[1:])

    def _until_stable(self) -> None:
        size = None
        while size != self.best.size:
            size = self.best.size
            self._cut_games()
            self._cut_in_bulk()
            self._cut_chunks(cuts.card_ids, lambda plans, ids: cuts.without_cards(plans, set(ids)))
            self._cut_chunks(_loose_intents, _without_intents)

    def _cut_tail(self) -> None:
        """Drop all that follows the failure, and pin the commands that lead to it."""
        plans, result = self.best.plans, self.best.result
        if result.cause != "mismatch" or result.game is None or result.step is None:
            game, step = self._first_failing_step()
        else:
            game, step = result.game, result.step
        self._try(_up_to(plans, game, step))
        plans, result = self.best.plans, self.best.result
        if plans[-1].intents and plans[-1].intents[-1].action.command == "getCardAtPosition":
            # The whole table shows the same, wherever the card ends up.
            table = Intent(self.ruleset.commands["getCardsOnTable"](), 1, {}, [])
            self._try(
                [*plans[:-1], plans[-1]._replace(intents=[*plans[-1].intents[:-1], table])], or_equal=True
            )
        self.best = self.best._replace(
            plans=_pinned(plans := self.best.plans, (len(plans[-1].intents) - 1, result.blamed_step))
        )

    def _first_failing_step(self) -> tuple[int, int]:
        """A crash may come long after the last entry that was written, so halving finds its place."""
        plans = self.best.plans
        steps = [(game, step) for game, plan in enumerate(plans) for step in range(-1, len(plan.intents))]
        low, high = 0, len(steps) - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if self._try(_up_to(plans, *steps[middle])) else (middle + 1, high)
        return steps[low]

    def _cut_games(self) -> None:
        if len(self.best.plans) > 1 and not self._try(self.best.plans[-1:]):
            self._cut_chunks(
                lambda plans: range(len(plans) - 1),
                lambda plans, gone: [plan for index, plan in enumerate(plans) if index not in gone],
            )
            # With one seed, games that share a deck go on sharing it as it is cut.
            orders = {
                frozenset(card.id for card in deck): deck for plan in self.best.plans for deck in plan.decks
            }
            alike = [
                plan._replace(
                    seed=self.best.plans[-1].seed,
                    decks=tuple(orders[frozenset(card.id for card in deck)] for deck in plan.decks),
                )
                for plan in self.best.plans
            ]
            if not self._try(
                cuts.hurried(cuts.keeping(alike, lambda intent: intent.action.command == "placeCard"))
            ):
                self._try(alike, or_equal=True)

    def _cut_in_bulk(self) -> None:
        self._try(cuts.keeping(self.best.plans, lambda intent: isinstance(intent.action, Move)))
        self._try(cuts.keeping(self.best.plans, lambda intent: not intent.failing))
        any(map(self._try, _hurried_or_not(cuts.cheapened(self.best.plans))))
        self._try(cuts.with_fights_baked_in(self.best.plans, self.ruleset))
        for index in range(len(self.best.plans)):
            self._try(cuts.with_one_blow(self.best.plans, index, self.ruleset))
        any(
            map(
                self._try,
                _hurried_or_not(cuts.in_order_of_use(self.best.plans, drop) for drop in (True, False)),
            )
        )

    def _cut_chunks(
        self, parts: Callable[[Plans], Sequence[T]], without: Callable[[Plans, Sequence[T]], Plans]
    ) -> None:
        """Delta debugging: try to drop halves, then quarters, down to single parts, from the end."""
        chunk = len(parts(self.best.plans))
        while chunk:
            end = len(parts(self.best.plans))
            while end > 0:
                gone = parts(self.best.plans)[max(0, end - chunk) : end]
                self._try(without(self.best.plans, gone))
                end -= chunk
            chunk = (chunk + 1) // 2 if chunk > 1 else 0

    def _try(self, rough: Plans, or_equal: bool = False) -> bool:
        plans = repaired(rough, self.ruleset, self.open_rules)
        if not plans or _size(plans) > self.best.size or (_size(plans) == self.best.size and not or_equal):
            return False
        attempt = self._run(plans)
        same_fault = attempt.result.fault == self.best.result.fault
        if same_fault:
            self.best = attempt
        self._on_run()
        return same_fault

    def _run(self, plans: Plans) -> Failing:
        content = indented(scenario_of(plans, self.ruleset))
        return Failing(plans, content, self._judge(content))

    def _judge(self, content: bytes) -> Result:
        if content not in self._seen:
            if self.runs >= self.max_runs:
                raise _OutOfRunsError
            self.runs += 1
            scenario = read_settled(decode(self.name, content), Options())
            expected = all_entries(scenario)
            answer = self.engine.run(self.name, content, expected_bytes=len(indented(expected)))
            self._seen[content] = judge_answer(Case(self.name, self.name, ""), scenario, expected, answer)
        return self._seen[content]


def _hurried_or_not(candidates: Iterator[Plans]) -> Iterator[Plans]:
    listed = list(candidates)
    yield from map(cuts.hurried, listed)
    yield from listed[:2]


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
