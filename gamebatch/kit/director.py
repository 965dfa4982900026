"""Scripting any game at random: steering toward unmet goals, and asking after each move what it changed."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, Generic

from gamebatch.documents.long_lists import digest
from gamebatch.kit.actions import Action, Move, S, Step, take_step
from gamebatch.kit.goals import COMMANDS, OPEN_CASES, REFUSALS, REFUSED_VALUES, Draft, Goal, ending_goal, wins
from gamebatch.kit.parts import require_parts
from gamebatch.kit.rules import Rules
from gamebatch.kit.sampling import conceivable_moves, random_command, some_candidates, some_queries, varied
from gamebatch.kit.state import Outcome, State

_MOST_MOVES = 500
_LOOK_AHEAD = 4
_REFUSAL_TRIES = 8
_UNWANTED_REFUSALS = 0.02
_NEW_QUERIES_AT_ONCE = 8
_UNCHANGED_QUERIES_AT_ONCE = 3
_CONCEIVABLE_MOVES = 40
_DRAW = Outcome(None)
_SHARED_WIN = Outcome.shared([1, 2])


def choose_ending(game: Rules[S, Any], draft: Draft) -> Outcome | None:
    """An ending to play for, or None once each has been met often enough."""
    endings = [outcome for outcome in wins(game) if draft.wanted[ending_goal(outcome)] > 0]
    endings += [outcome for outcome in (_DRAW, _SHARED_WIN) if draft.wanted[ending_goal(outcome)] > 0]
    # A rare draw is no listed goal, so its count is 0 until it is met. It may be impossible, so few try.
    if draft.wanted[ending_goal(_DRAW)] == 0 and draft.rng.random() < 0.3:
        endings.append(_DRAW)
    return draft.rng.choice(endings) if endings else None


def players_for(game: Rules[S, Any], draft: Draft, ending: Outcome | None) -> int:
    """Enough players for that ending."""
    fewest = ending.winner if ending and ending.winner else 1
    return draft.rng.choice([count for count in game.player_counts if count >= fewest])


class Director(Generic[S]):
    """Plays one game. It assumes nothing about turns: whatever move is not refused may come next."""

    def __init__(
        self,
        game: Rules[S, Any],
        step_goals: Callable[[Step[S]], Iterable[Goal]],
        draft: Draft,
        state: S,
        earlier_games: int,
    ) -> None:
        require_parts(state, State.outcome)
        self.game = game
        self.step_goals = step_goals
        self.draft = draft
        self.rng = draft.rng
        self.state = state
        self.earlier_games = earlier_games
        self.actions: list[Action[S]] = []
        self.moves = [cls for cls in game.commands.values() if issubclass(cls, Move)]
        self.queries = [cls for cls in game.commands.values() if not issubclass(cls, Move)]
        # Each game favours other moves, which leads to positions that even odds would seldom reach.
        self.weights = {cls: self.rng.choice((1, 1, 3, 9)) for cls in self.moves}
        # The digest of each query's last answer.
        self.answers: dict[Action[S], bytes] = {}

    def script(self, ending: Outcome | None) -> list[Action[S]]:
        """Play until the game ends, no move is left, or it has gone on too long."""
        self._ask_what_changed()
        for _ in range(_MOST_MOVES):
            if self.state.outcome() is not None:
                break
            legal = {cls: self._some_legal_moves(cls) for cls in self.moves}
            self._try_refusals(legal)
            if not any(legal.values()):
                break
            move = self._pick(legal, ending)
            self._play(move)
            self._ask_what_changed()
            if self.state.outcome() is not None:
                self._play_if_wanted(move, _UNWANTED_REFUSALS)
        return self.actions

    def _is_allowed(self, action: Action[S]) -> bool:
        return self.draft.open_rules or not self.game.open_rule(action, self.state, self.earlier_games)

    def _worth(self, goals: Iterable[Goal]) -> int:
        return max([0, *(self.draft.wanted[goal] for goal in goals)])

    def _play(self, action: Action[S]) -> None:
        if rule := self.game.open_rule(action, self.state, self.earlier_games):
            self.draft.wanted[Goal(OPEN_CASES, rule)] -= 1
        self.draft.wanted.subtract(set(self.step_goals(take_step(self.state, action))))
        self.actions.append(action)

    def _some_legal_moves(self, cls: type[Move[S]]) -> list[Move[S]]:
        candidates = some_candidates(cls, self.state, self.rng)
        legal = (move for move in candidates if not move.refusal(self.state) and self._is_allowed(move))
        return list(islice(legal, _LOOK_AHEAD))

    def _pick(self, legal: dict[type[Move[S]], list[Move[S]]], ending: Outcome | None) -> Move[S]:
        classes = [cls for cls in legal if legal[cls]]
        weights = [self.weights[cls] * (1 + self._worth([Goal(COMMANDS, cls.command)])) for cls in classes]
        usual = legal[self.rng.choices(classes, weights)[0]][0]
        # Looking ahead copies the state, so it is done only for goals that show after a move.
        unmet_groups = {goal.group for goal in +self.draft.wanted}
        if ending is None and unmet_groups <= {REFUSALS, REFUSED_VALUES, COMMANDS, OPEN_CASES}:
            return usual
        others = [move for moves in legal.values() for move in moves if move is not usual]
        tried = [usual, *self.rng.sample(others, min(len(others), _LOOK_AHEAD))]
        return max(tried, key=lambda move: self._promise(move, ending))

    def _promise(self, move: Move[S], ending: Outcome | None) -> int:
        """How much a move does for the goals. One that ends the game in another way comes last."""
        step = take_step(self.state.copy(), move)
        outcome = step.state.outcome()
        worth = self._worth(goal for goal in self.step_goals(step) if goal.group != COMMANDS)
        if ending is None or outcome is None:
            return worth
        return worth + 1 if ending_goal(outcome) == ending_goal(ending) else -1

    def _try_refusals(self, legal: dict[type[Move[S]], list[Move[S]]]) -> None:
        for cls, moves in legal.items():
            for _ in range(_REFUSAL_TRIES if cls.arguments else 1):
                if moves and self.rng.random() < 0.5:
                    move = self.rng.choice(moves)
                else:
                    move = random_command(cls, self.state, self.rng)
                self._play_if_wanted(varied(move, self.state, self.rng), _UNWANTED_REFUSALS)
            if any(goal.group == REFUSED_VALUES for goal in +self.draft.wanted):
                for move in conceivable_moves(cls, self.state, self.rng, _CONCEIVABLE_MOVES):
                    self._play_if_wanted(move)

    def _play_if_wanted(self, move: Move[S], chance: float = 0) -> None:
        """Play a move that is refused if it meets a goal, and with this chance if it does not."""
        refusal = move.refusal(self.state)
        if refusal is None or not self._is_allowed(move):
            return
        entry = {**move.echo, "error": refusal.message}
        step = Step(0, 0, move, entry, refusal, [], self.state)
        if self._worth(self.step_goals(step)) > 0 or self.rng.random() < chance:
            self._play(move)
            # A refused move must change nothing.
            queries = self._askable()
            for query in self.rng.sample(queries, min(len(queries), 2)):
                self._ask(query)

    def _askable(self) -> list[Action[S]]:
        queries = (query for cls in self.queries for query in some_queries(cls, self.state, self.rng))
        return [query for query in dict.fromkeys(queries) if self._is_allowed(query)]

    def _ask_what_changed(self) -> None:
        """Ask the queries whose answers have changed, those that were never asked, and a few others.

        Another engine may change what a move should leave alone.
        """
        queries = self._askable()
        self.rng.shuffle(queries)
        new = [query for query in queries if query not in self.answers]
        asked = (query for query in queries if query in self.answers)
        changed = [query for query in asked if self._answer(query) != self.answers[query]]
        others = [query for query in queries if query not in changed and query not in new]
        for query in changed + new[:_NEW_QUERIES_AT_ONCE] + others[:_UNCHANGED_QUERIES_AT_ONCE]:
            self._ask(query)

    def _ask(self, query: Action[S]) -> None:
        self.answers[query] = self._answer(query)
        self._play(query)

    def _answer(self, query: Action[S]) -> bytes:
        return digest(query.perform(self.state))
