"""Drafting a file: drawing decks, steering toward unmet goals, and asking for what each move changed."""

from collections import Counter
from collections.abc import Iterable, Iterator

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.actions.base import Action, Move, Query, shared
from gamebatch.games.gwentstone.actions.choices import Choose, GetChoice
from gamebatch.games.gwentstone.actions.legal_moves import legal_moves
from gamebatch.games.gwentstone.actions.moves import (
    CardUsesAbility,
    CardUsesAttack,
    EndPlayerTurn,
    PlaceCard,
    UseAttackHero,
    UseEnvironmentCard,
    UseHeroAbility,
)
from gamebatch.games.gwentstone.actions.open_rules import aims_at_empty_row, open_rule
from gamebatch.games.gwentstone.actions.queries import (
    GetCardAtPosition,
    GetCardsInHand,
    GetCardsOnTable,
    GetEnvironmentCardsInHand,
    GetFrozenCardsOnTable,
    GetPlayerDeck,
    GetPlayerHero,
    GetPlayerMana,
    GetPlayerOneWins,
    GetPlayerTurn,
    GetPlayerTwoWins,
    GetTotalGamesPlayed,
)
from gamebatch.games.gwentstone.engine.opening import GameScript, Opening, deal
from gamebatch.games.gwentstone.engine.pieces import Card, CardType
from gamebatch.games.gwentstone.engine.rules import ROWS
from gamebatch.games.gwentstone.engine.ruleset import STANDARD, Ruleset
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.scenarios.export import Deck, has_choice, plain_scenario
from gamebatch.games.gwentstone.testing.checks import CHECKS
from gamebatch.games.gwentstone.testing.goals import queries, refusal_goals, setup_goals, step_goals
from gamebatch.games.gwentstone.testing.reachable import reachable
from gamebatch.kit import Draft, Goal, Script, Step, take_step

_LAST_ROUND = 30
_MOST_COMMANDS = 900
_LOOK_AHEAD = 8
_COLOURS = ("Red", "Green", "Blue", "Yellow", "White")
# After these, only the whole table shows what has changed.
_TABLE_EVENTS = {"died", "stolen", "placed", "summoned", "moved", "sent", "silenced", "expired", "cancelled"}
# How likely each kind of move is in each phase of a game. Any other has the weight 1.
Weights = dict[type[Action], float]
_PEACEFUL: Weights = {PlaceCard: 30, EndPlayerTurn: 4, UseAttackHero: 0.1, CardUsesAttack: 0.4}
_FIGHTING: Weights = {
    PlaceCard: 8,
    EndPlayerTurn: 1.5,
    CardUsesAttack: 3,
    CardUsesAbility: 3,
    UseHeroAbility: 2,
}
_FINISHING: Weights = {PlaceCard: 8, EndPlayerTurn: 0.2, UseAttackHero: 60, CardUsesAttack: 6}


def draft_file(ruleset: Ruleset, draft: Draft) -> dict[str, Json]:
    """A scenario in the plain format. Any change in the order of its random draws changes every suite."""
    rng, dealer = draft.rng, Dealer(ruleset, draft)
    size, decks_each = rng.choice((4, 7, 10, 13, 16)), rng.choice((1, 1, 2))
    # Longer rows take more cards to fill.
    size = max(size, size * ruleset.settings.row_size // STANDARD.row_size)
    top = rng.choice((2, 4, 7))
    decks = [[dealer.deck(player, size, top) for _ in range(decks_each)] for player in (1, 2)]
    games: list[GameScript] = []
    wins = (0, 0)
    for index in range(draft.games):
        game = Opening(
            decks=(rng.choice(decks[0]), rng.choice(decks[1])),
            heroes=(dealer.hero(1), dealer.hero(2)),
            seed=rng.randrange(-(2**31), 2**31),
            starting_player=rng.randint(1, 2),
        )
        draft.wanted.subtract(setup_goals(game, [earlier.setup for earlier in games[-3:]]))
        state = deal(ruleset, game)
        state.earlier_wins = wins
        actions = Director(draft, state, index).script(peace=rng.choice((0, 3, size)), war=rng.randrange(6))
        wins = state.wins()
        games.append(Script(game, actions))
    return plain_scenario(ruleset, games, decks)


def _moves_a_deck_card(event: dict[str, Json]) -> bool:
    return bool(event["event"] == "sent" and "deck" in (event["origin"], event["zone"]))


class Dealer:
    def __init__(self, ruleset: Ruleset, draft: Draft) -> None:
        self.rng = draft.rng
        self.missed = " ".join(goal.name for goal in draft.missed)
        usable = reachable(ruleset).dealt
        # How many times as much health heroes have as usual.
        self.toughness = ruleset.settings.hero_health // STANDARD.hero_health
        self.heroes = [card for card in usable if card.kind == "hero"]
        self.cards = [card for card in usable if card.kind != "hero"]

    def deck(self, player: int, size: int, top: int) -> Deck:
        """Low stats up to `top` make ties and exact kills, and a deck that leans to one row fills it."""
        rng = self.rng
        front = rng.choice((True, False, None))
        weights = [
            (4 if card.is_minion and card.front is front else 1)
            * (3 if card.name in self.missed else 1)
            * rng.choice((1, 1, 3))
            for card in self.cards
        ]
        chosen = rng.choices(self.cards, weights, k=size)
        return [self._card(f"p{player}.deck{index}", card, top) for index, card in enumerate(chosen)]

    def _card(self, id: str, card: CardType, top: int) -> Card:
        rng = self.rng
        stats = card.defaults._replace(
            # A few cards are too dear for a long while, so that mana can fail together with other checks.
            mana=rng.choice((15, 40, 90)) if rng.random() < 0.12 else rng.randrange(4),
            # No two cards print alike, so the output shows which of them a tie picked.
            description=f"Card {rng.randrange(10_000)}.",
            colors=tuple(rng.sample(_COLOURS, rng.randint(1, 2))),
        )
        if card.is_minion:
            stats = stats._replace(attack=rng.randint(0, top + 2), health=rng.randint(1, top))
            if self.toughness > 1 and rng.random() < 0.3:
                stats = stats._replace(attack=stats.attack * self.toughness + rng.randrange(2))
        return Card(id, card, stats)

    def hero(self, player: int) -> Card:
        hero = self.rng.choice(self.heroes)
        return Card(f"p{player}.hero", hero, hero.defaults._replace(mana=self.rng.choice((1, 1, 2, 3, 6))))


class Director:
    """Plays one game."""

    def __init__(self, draft: Draft, state: State, earlier_games: int) -> None:
        self.rng = draft.rng
        self.wanted = draft.wanted
        self.open_rules = draft.open_rules
        self.state = state
        self.earlier_games = earlier_games
        self.actions: list[Action] = []
        self.commands = reachable(state.ruleset).commands
        cards = [card for side in state.players for card in (side.hero.card, *side.hand, *side.deck)]
        # An engine need not know `choose` and `getChoice` for a game in which no card has a choice.
        self.has_choices = any(has_choice(card.type) for card in cards)

    def script(self, peace: int, war: int) -> list[Action]:
        """Build up for `peace` rounds, trade blows for `war` more, and then go for the hero."""
        state = self.state
        for player in (1, 2):
            self._show_start(player)
        last_round = self._last_round()
        while not state.is_over and state.round <= last_round and len(self.actions) < _MOST_COMMANDS:
            self._try_refusals()
            if state.round <= peace:
                weights = _PEACEFUL
            elif state.round <= peace + war:
                weights = _FIGHTING
            else:
                weights = _FINISHING
            self._expose(self._play(self._pick(weights)))
            if self.rng.random() < 0.1:
                self._ask(self._any_query())
        if self.open_rules:
            self._try_refusals()
        for query in (GetPlayerTurn(), GetPlayerOneWins(), GetPlayerTwoWins(), GetTotalGamesPlayed()):
            self._ask(query)
        return self.actions

    def _show_start(self, player: int) -> None:
        self._ask(self.rng.choice([GetPlayerDeck(player), GetPlayerHero(player)]))
        self._ask(GetCardsInHand(player))

    def _last_round(self) -> int:
        settings = self.state.ruleset.settings
        return max(_LAST_ROUND, settings.max_round_mana + 1, 4 * settings.row_size)

    def _allowed(self, action: Action) -> bool:
        if action.command not in self.commands:
            return False
        if isinstance(action, Choose | GetChoice) and not (self.has_choices or self.state.choice):
            return False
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

    def _pick(self, weights: Weights) -> Action:
        moves = list(filter(self._allowed, legal_moves(self.state)))
        counts = Counter(move.command for move in moves)
        shares = [weights.get(type(move), 1) / counts[move.command] for move in moves]
        usual = self.rng.choices(moves, shares)[0]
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
                    player = self.state.turn
                    self._ask(self.rng.choice([GetPlayerMana(player), GetCardsInHand(player)]))

    def _conceivable_moves(self) -> Iterator[Move]:
        for cls in (self.commands[name] for name in CHECKS if name in self.commands):
            assert issubclass(cls, Move)
            moves = cls.candidates(self.state)
            yield from self.rng.sample(moves, min(len(moves), 24))
            if cls is Choose or self.open_rules:
                yield shared(cls, *(self._nowhere(argument.key) for argument in cls.arguments.values()))

    def _nowhere(self, key: str) -> object:
        """An argument that points at nothing, where that is possible."""
        state = self.state
        if key == "affectedRow":
            return self.rng.randrange(ROWS)
        if key == "option" and state.choice:
            return len(state.choice.options)
        if key in ("handIdx", "option"):
            return len(state.active.hand)
        x = self.rng.randrange(ROWS + 1)
        return x, len(state.rows[x]) if x < ROWS else 0

    def _ask(self, query: Action) -> None:
        if self._allowed(query):
            self._play(query)

    def _any_query(self) -> Action:
        # With every query turned off, `_ask` drops this one.
        known: list[type[Query]] = queries(self.state.ruleset) or [GetPlayerTurn]
        cls = self.rng.choice(known)
        if cls is GetCardAtPosition and self.open_rules:
            return cls(
                self.rng.randrange(ROWS + 1), self.rng.randrange(self.state.ruleset.settings.row_size + 2)
            )
        choices = [argument.possible_values(self.state) or [0] for argument in cls.arguments.values()]
        return cls(*map(self.rng.choice, choices))

    def _expose(self, step: Step[State]) -> None:
        for query in dict.fromkeys(self._queries_for(step)):
            self._ask(query)

    def _queries_for(self, step: Step[State]) -> Iterator[Action]:
        """The shortest queries that show what a move did."""
        state = self.state
        kinds = {event["event"] for event in step.events}
        touched = {
            event["card"]
            for event in step.events
            if event["event"] in ("damaged", "changed", "countersChanged", "became", "healed")
        }
        minions = [minion for minion in state.minions() if minion.card.id in touched]
        if kinds & _TABLE_EVENTS or len(minions) > 2:
            yield GetCardsOnTable()
        else:
            yield from (GetCardAtPosition(*state.position_of(minion)) for minion in minions)
        yield from (GetPlayerHero(side.number) for side in state.players if side.hero.card.id in touched)
        if kinds & {"frozen", "thawed", "stolen", "readied"}:
            yield GetFrozenCardsOnTable()
        yield from (
            GetPlayerMana(event["player"]) for event in step.events if event["event"] == "manaChanged"
        )
        if kinds & {"drawn", "placed", "discarded"} and self.rng.random() < 0.3:
            yield GetCardsInHand(state.turn if "placed" in kinds else self.rng.randint(1, 2))
        if kinds & {"sent", "spellCast", "secretSet"}:
            yield from (GetCardsInHand(player) for player in (1, 2))
        yield from (GetPlayerDeck(event["player"]) for event in step.events if _moves_a_deck_card(event))
        if isinstance(step.action, UseEnvironmentCard):
            yield GetEnvironmentCardsInHand(state.turn)
        if "turnStart" in kinds and self.rng.random() < 0.3:
            yield GetPlayerTurn()
        if state.choice:
            yield GetChoice()
