"""Scripting one game: steering toward unmet goals, and following each effect with queries that show it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random

from gamebatch.games.gwentstone.core.commands.base import (
    Action,
    Move,
    legal_moves,
    shared,
    shared_for_every_argument,
)
from gamebatch.games.gwentstone.core.commands.open_rules import aims_at_empty_row, open_rule
from gamebatch.games.gwentstone.core.rules import ROW_SIZE, ROWS
from gamebatch.games.gwentstone.core.state import State
from gamebatch.games.gwentstone.testing.checks import CHECKS
from gamebatch.games.gwentstone.testing.goals import Goal, queries, refusal_goals, step_goals
from gamebatch.kit import Step, take_step

_LAST_ROUND = 30
_MOST_COMMANDS = 900
_LOOK_AHEAD = 8
_PEACEFUL = {"placeCard": 30, "endPlayerTurn": 4, "useAttackHero": 0.1, "cardUsesAttack": 0.4}
_FIGHTING = {
    "placeCard": 8,
    "endPlayerTurn": 1.5,
    "cardUsesAttack": 3,
    "cardUsesAbility": 3,
    "useHeroAbility": 2,
}
_FINISHING = {"placeCard": 8, "endPlayerTurn": 0.2, "useAttackHero": 60, "cardUsesAttack": 6}


class Director:
    def __init__(self, rng: Random, wanted: Counter[Goal], open_rules: bool) -> None:
        self.rng = rng
        # How many more times each goal should be met.
        self.wanted = wanted
        self.open_rules = open_rules

    def script(self, state: State, earlier_games: int, peace: int, war: int) -> list[Action]:
        """Build up for `peace` rounds, trade blows for `war` more, and then go for the hero."""
        self.state, self.earlier_games = state, earlier_games
        self.actions: list[Action] = []
        for player in (1, 2):
            self._ask(*self.rng.choice([("getPlayerDeck", player), ("getPlayerHero", player)]))
            self._ask("getCardsInHand", player)
        while not state.is_over and state.round <= _LAST_ROUND and len(self.actions) < _MOST_COMMANDS:
            self._try_refusals()
            weights = (
                _PEACEFUL if state.round <= peace else _FIGHTING if state.round <= peace + war else _FINISHING
            )
            self._expose(self._play(self._pick(weights)))
            if self.rng.random() < 0.1:
                self._ask_anything()
        if self.open_rules:
            self._try_refusals()
        for command in ("getPlayerTurn", "getPlayerOneWins", "getPlayerTwoWins", "getTotalGamesPlayed"):
            self._ask(command)
        return self.actions

    def _allowed(self, action: Action) -> bool:
        if self.open_rules:
            return True
        return not aims_at_empty_row(action, self.state) and not open_rule(
            action, self.state, self.earlier_games
        )

    def _worth(self, goals: Iterable[Goal]) -> int:
        return max((self.wanted[goal] for goal in goals), default=0)

    def _play(self, action: Action) -> Step[State]:
        if rule := open_rule(action, self.state, self.earlier_games):
            self.wanted[Goal("open cases", rule)] -= 1
        step = take_step(self.state, action)
        self.wanted.subtract(set(step_goals(step)))
        self.actions.append(action)
        return step

    def _pick(self, weights: dict[str, float]) -> Action:
        moves = list(filter(self._allowed, legal_moves(self.state)))
        counts = Counter(move.command for move in moves)
        usual = self.rng.choices(
            moves, [weights.get(move.command, 1) / counts[move.command] for move in moves]
        )[0]
        tried = [usual, *self.rng.sample(moves, min(len(moves), _LOOK_AHEAD))]
        return max(
            tried, key=lambda move: max(0, self._worth(step_goals(take_step(self.state.copy(), move))))
        )

    def _try_refusals(self) -> None:
        refused = [
            move for move in self._conceivable_moves() if move.refusal(self.state) and self._allowed(move)
        ]
        self.rng.shuffle(refused)
        for index, move in enumerate(refused):
            if self._worth(refusal_goals(move, self.state)) > 0 or (index == 0 and self.rng.random() < 0.15):
                self._play(move)
                # A refused move must change nothing.
                if self.rng.random() < 0.4:
                    self._ask(
                        *self.rng.choice(
                            [("getPlayerMana", self.state.turn), ("getCardsInHand", self.state.turn)]
                        )
                    )

    def _conceivable_moves(self) -> Iterator[Move]:
        state, commands = self.state, self.state.ruleset.commands
        for name in filter(commands.__contains__, CHECKS):
            if name == "choose" and not state.ruleset.packs:
                continue
            moves = shared_for_every_argument(commands[name], state)
            yield from self.rng.sample(moves, min(len(moves), 24))
            if name == "choose" or self.open_rules:
                yield shared(
                    commands[name],
                    *map(self._nowhere, (given.key for given in commands[name].arguments.values())),
                )

    def _nowhere(self, key: str) -> object:
        """An argument that points at nothing, where that is possible."""
        if key == "affectedRow":
            return self.rng.randrange(ROWS)
        if key in ("handIdx", "option"):
            return len(
                self.state.choice.options if self.state.choice and key == "option" else self.state.active.hand
            )
        x = self.rng.randrange(ROWS + 1)
        return x, len(self.state.rows[x]) if x < ROWS else 0

    def _ask(self, command: str, *values: object) -> None:
        query = self.state.ruleset.commands[command](*values)
        if self._allowed(query):
            self._play(query)

    def _ask_anything(self) -> None:
        query = self.rng.choice(queries(self.state.ruleset))
        if query.command == "getCardAtPosition" and self.open_rules:
            self._ask(query.command, self.rng.randrange(ROWS + 1), self.rng.randrange(ROW_SIZE + 2))
        else:
            self._ask(
                query.command,
                *(
                    self.rng.choice(given.possible_values(self.state) or [0])
                    for given in query.arguments.values()
                ),
            )

    def _expose(self, step: Step[State]) -> None:
        for query in dict.fromkeys(self._queries_for(step)):
            self._ask(*query)

    def _queries_for(self, step: Step[State]) -> Iterator[tuple[str, *tuple[int, ...]]]:
        state = self.state
        kinds = {event["event"] for event in step.events}
        touched = {
            event["card"]
            for event in step.events
            if event["event"] in ("damaged", "changed", "countersChanged", "became")
        }
        minions = [minion for minion in state.minions() if minion.card.id in touched]
        if kinds & {"died", "stolen", "placed", "summoned"} or len(minions) > 2:
            yield ("getCardsOnTable",)
        else:
            yield from (("getCardAtPosition", *state.position_of(minion)) for minion in minions)
        yield from (
            ("getPlayerHero", player.number) for player in state.players if player.hero.card.id in touched
        )
        if kinds & {"frozen", "thawed", "stolen", "readied"}:
            yield ("getFrozenCardsOnTable",)
        yield from (
            ("getPlayerMana", event["player"]) for event in step.events if event["event"] == "manaChanged"
        )
        if kinds & {"drawn", "placed", "discarded"} and self.rng.random() < 0.3:
            yield "getCardsInHand", state.turn if "placed" in kinds else self.rng.randint(1, 2)
        if step.action and step.action.command == "useEnvironmentCard":
            yield "getEnvironmentCardsInHand", state.turn
        if "turnStart" in kinds and self.rng.random() < 0.3:
            yield ("getPlayerTurn",)
        if state.choice:
            yield ("getChoice",)
