"""Drafting a long game that meets as many of the missed combinations as it can."""

from collections import Counter
from collections.abc import Iterable

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.actions.base import Action, Move
from gamebatch.games.gwentstone.actions.legal_moves import legal_moves
from gamebatch.games.gwentstone.actions.moves import UseAttackHero
from gamebatch.games.gwentstone.actions.queries import (
    GetCardAtPosition,
    GetCardsInHand,
    GetCardsOnTable,
    GetFrozenCardsOnTable,
    GetPlayerHero,
    GetPlayerMana,
)
from gamebatch.games.gwentstone.engine.opening import Opening, deal
from gamebatch.games.gwentstone.engine.pieces import Card, CardType
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.scenarios.export import plain_scenario
from gamebatch.games.gwentstone.testing.checks import failing_checks
from gamebatch.games.gwentstone.testing.combinations import Memory, actor_of, cards_of, goal
from gamebatch.games.gwentstone.testing.director import Dealer, Director, Weights
from gamebatch.kit import Draft, Goal, Script, Step, take_step

_DECK_SIZE = 14
_LOOK_AHEAD = 24


def draft_combinations(ruleset: Ruleset, draft: Draft) -> dict[str, Json]:
    rng, cards = draft.rng, cards_of(ruleset)
    # Games are made for one missed goal, and meet others on the way.
    aim = rng.choice(draft.missed) if draft.missed else goal()
    dealer = Dealer(ruleset, draft._replace(missed=[aim]))
    dealer.cards = [card for card in cards if card.kind != "hero"]
    dealer.cards += [card for card in dealer.cards if card.name in aim.name]

    def hero(player: int) -> Card:
        heroes = [card for card in cards if card.kind == "hero"]
        dealer.heroes = heroes + 6 * [card for card in heroes if _is_needed(card, aim)]
        return dealer.hero(player)

    decks = [dealer.deck(player, _DECK_SIZE, 4) for player in (1, 2)]
    game = Opening((decks[0], decks[1]), (hero(1), hero(2)), rng.randrange(2**31), rng.randint(1, 2))
    actions = _CombinationDirector(draft, deal(ruleset, game)).long_script()
    return plain_scenario(ruleset, [Script(game, actions)], [[deck] for deck in decks])


def _is_needed(hero: CardType, aim: Goal) -> bool:
    is_cold = "frozen" in aim.name or "thaw" in aim.name
    return hero.name in aim.name or (is_cold and hero.ability.rule == "4.7")


class _CombinationDirector(Director):
    def __init__(self, draft: Draft, state: State) -> None:
        super().__init__(draft, state, 0)
        self.missed = set(draft.missed)
        self.memory = Memory()
        self.needed = 0

    def long_script(self) -> list[Action]:
        """It ends with the queries that show the last goal that it met."""
        actions = self.script(peace=self.rng.choice((5, _DECK_SIZE)), war=_DECK_SIZE)
        return actions[: self.needed]

    def _last_round(self) -> int:
        return _DECK_SIZE + 2 if self.missed else 0

    def _count(self, goals: Iterable[Goal]) -> int:
        return len(self.missed.intersection(goals))

    def _pick(self, weights: Weights) -> Action:
        moves = list(filter(self._allowed, legal_moves(self.state)))
        counts = Counter(move.command for move in moves)
        usual = self.rng.choices(moves, [weights.get(type(move), 1) / counts[move.command] for move in moves])

        def worth(move: Action) -> int:
            step = take_step(self.state.copy(), move)
            met = self.memory.met_by_move(self.state, step)
            return 2 * self._count(met) + bool(self._count(self.memory.hopes(self.state, step)))

        return max([*usual, *self.rng.sample(moves, min(len(moves), _LOOK_AHEAD))], key=worth)

    def _try_refusals(self) -> None:
        state = self.state
        for move in self._conceivable_moves():
            if not move.refusal(state) or not self._allowed(move):
                continue
            rule, actor = failing_checks(move, state)[0], actor_of(state, move)
            is_new = actor and not actor.spent and rule not in self.memory.refused.get(actor.card.id, ())
            if self._count(self.memory.met_by_refusal(state, move)) or (
                is_new and goal("it acts after", rule) in self.missed and self.rng.random() < 0.3
            ):
                self._play(move)

    def _play(self, action: Action) -> Step[State]:
        if not isinstance(action, Move):
            return super()._play(action)
        before, step = self.state.copy(), super()._play(action)
        goals = (
            self.memory.met_by_refusal(before, action)
            if step.refusal
            else self.memory.met_by_move(before, step)
        )
        met = self.missed.intersection(goals)
        self.memory.note(before, step)
        if met or step.refusal:
            self._show_all(step)
        if met:
            self.missed -= met
            self.wanted.subtract(met)
            self.needed = len(self.actions)
        return step

    def _show_all(self, step: Step[State]) -> None:
        """A fault may touch what the move should leave alone."""
        state = self.state
        for query in (GetCardsOnTable(), GetFrozenCardsOnTable(), GetPlayerMana(state.turn)):
            self._ask(query)
        x = self.rng.randrange(len(state.rows))
        self._ask(GetCardAtPosition(x, len(state.rows[x])))
        if step.refusal or isinstance(step.action, UseAttackHero):
            self._ask(GetPlayerHero(state.opponent.number))
        if step.action and "handIdx" in step.action.echo:
            self._ask(GetCardsInHand(state.turn))
