"""Drafting a short file that keeps to one topic of a graded suite."""

from collections.abc import Iterator

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.actions.base import Action
from gamebatch.games.gwentstone.actions.queries import GetCardsInHand, GetPlayerDeck, GetPlayerHero
from gamebatch.games.gwentstone.engine.opening import GameScript, Opening, deal
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.scenarios.export import plain_scenario
from gamebatch.games.gwentstone.testing.checks import failing_checks
from gamebatch.games.gwentstone.testing.director import Dealer, Director
from gamebatch.games.gwentstone.testing.goals import setup_goals
from gamebatch.games.gwentstone.testing.topics import AFTER_A_WOUND, AFTER_HALF_A_ROUND, Scope
from gamebatch.kit import Draft, Goal, Script


def draft_in_scope(ruleset: Ruleset, scope: Scope, draft: Draft) -> dict[str, Json]:
    """A scenario in the plain format, whose games share one deck for each player."""
    rng, dealer = draft.rng, Dealer(ruleset, draft)
    dealer.cards, dealer.heroes = list(scope.cards), list(scope.heroes)
    size = max(5, scope.rounds - 1)
    decks = (dealer.deck(1, size, scope.top), dealer.deck(2, size, scope.top))
    games: list[GameScript] = []
    wins = (0, 0)
    for index in range(draft.games):
        game = Opening(
            decks=decks,
            heroes=(dealer.hero(1), dealer.hero(2)),
            seed=rng.randrange(-(2**31), 2**31),
            starting_player=rng.randint(1, 2),
        )
        draft.wanted.subtract(setup_goals(game, [earlier.setup for earlier in games]))
        state = deal(ruleset, game)
        state.earlier_wins = wins
        games.append(Script(game, _TopicDirector(draft, state, index, scope).short_script()))
        wins = state.wins()
        if index < draft.games - 1:
            draft.wanted.subtract(_left_behind(game, state))
    # One player has a deck that is not used, so that the two indices differ.
    spare, written = rng.randrange(2), [[deck] for deck in decks]
    written[spare].insert(0, dealer.deck(spare + 1, size, scope.top))
    return plain_scenario(ruleset, games, written)


def _left_behind(game: Opening, state: State) -> Iterator[Goal]:
    if state.turn != game.starting_player:
        yield AFTER_HALF_A_ROUND
    if any(minion.health < minion.card.stats.health for minion in state.minions()):
        yield AFTER_A_WOUND


class _TopicDirector(Director):
    def __init__(self, draft: Draft, state: State, earlier_games: int, scope: Scope) -> None:
        super().__init__(draft, state, earlier_games)
        self.scope = scope

    def short_script(self) -> list[Action]:
        return self.script(self.scope.peace, war=self.scope.rounds if self.scope.peace else 0)

    def _last_round(self) -> int:
        return self.scope.rounds

    def _show_start(self, player: int) -> None:
        if self.scope.rounds == 0:
            self._ask(GetPlayerHero(player))
        if self.scope.rounds == 0 or self.earlier_games:
            self._ask(GetPlayerDeck(player))
        self._ask(GetCardsInHand(player))

    def _allowed(self, action: Action) -> bool:
        if failing := failing_checks(action, self.state):
            in_scope = all(rule in self.scope.refusals for rule in failing)
        else:
            in_scope = action.command in self.scope.commands
        return in_scope and super()._allowed(action)

    def _try_refusals(self) -> None:
        if self.scope.refusals:
            super()._try_refusals()
