"""Making a suite that reaches every goal."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.core.opening import GameScript, Opening, deal
from gamebatch.games.gwentstone.core.pieces import Card
from gamebatch.games.gwentstone.core.ruleset import CardType, Ruleset
from gamebatch.games.gwentstone.format.export import Deck, plain_scenario
from gamebatch.games.gwentstone.testing.director import Director
from gamebatch.games.gwentstone.testing.goals import Goal, all_goals, start_goals
from gamebatch.kit import Script

DEFAULT_FILES = 30
DEFAULT_GAMES = 2
MAX_FILES = 10_000
# A file is held in memory whole, and the suite only on disk.
MAX_GAMES = 1_000
MAX_GAMES_IN_ALL = 100_000
# One meeting may hide a fault by chance, so each goal is sought a few times.
_TIMES_WANTED = 4
# Whole files that may be thrown away for meeting nothing new.
_SPARE_DRAFTS = 300
_COLOURS = ("Red", "Green", "Blue", "Yellow", "White")


class Generator:
    def __init__(self, ruleset: Ruleset, seed: int, open_rules: bool = False) -> None:
        self.ruleset = ruleset
        self.rng = Random(f"suite {seed}")
        self.open_rules = open_rules
        self.goals = all_goals(ruleset, open_rules)
        self.wanted = Counter(dict.fromkeys(self.goals, _TIMES_WANTED))
        usable = ruleset.playable_cards()
        self.heroes = [card for card in usable if card.kind == "hero"]
        self.cards = [card for card in usable if card.kind != "hero"]

    def missed(self, wanted: Counter[Goal] | None = None) -> list[Goal]:
        return [goal for goal in self.goals if (wanted or self.wanted)[goal] == _TIMES_WANTED]

    def files(self, count: int, games: int) -> Iterator[dict[str, Json]]:
        spare = _SPARE_DRAFTS
        for index in range(count):
            # The first files meet plenty by chance. The rarest goals are left to the last third.
            drafts = 1 + spare // (count - index) if 3 * (index + 1) > 2 * count else 1
            for _ in range(drafts):
                wanted = self.wanted.copy()
                scenario = self._draft(games, wanted)
                if not self.missed() or len(self.missed(wanted)) < len(self.missed()):
                    break
                spare -= drafts > 1
            self.wanted = wanted
            yield scenario

    def _draft(self, count: int, wanted: Counter[Goal]) -> dict[str, Json]:
        rng = self.rng
        size, kinds = rng.choice((4, 7, 10, 13, 16)), rng.choice((1, 1, 2))
        top = rng.choice((2, 4, 7))
        decks = [[self._deck(player, size, top) for _ in range(kinds)] for player in (1, 2)]
        games: list[GameScript] = []
        wins = (0, 0)
        for index in range(count):
            game = Opening(
                decks=(rng.choice(decks[0]), rng.choice(decks[1])),
                heroes=(self._hero(1), self._hero(2)),
                seed=rng.randrange(-(2**31), 2**31),
                starting_player=rng.randint(1, 2),
                mixes_seed=bool(self.ruleset.packs),
            )
            wanted.subtract(start_goals(game, [earlier.setup for earlier in games[-3:]]))
            state = deal(self.ruleset, game)
            state.earlier_wins = wins
            director = Director(rng, wanted, self.open_rules)
            actions = director.script(state, index, peace=rng.choice((0, 3, size)), war=rng.randrange(6))
            wins = state.wins()
            games.append(Script(game, actions))
        return plain_scenario(self.ruleset, games, decks)

    def _deck(self, player: int, size: int, top: int) -> Deck:
        """Low stats up to `top` make ties and exact kills, and a deck that leans to one row fills it."""
        rng = self.rng
        front = rng.choice((True, False, None))
        missed = " ".join(goal.name for goal in self.missed())
        weights = [
            (4 if card.is_minion and card.front is front else 1)
            * (3 if card.name in missed else 1)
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
        return Card(id, card, stats)

    def _hero(self, player: int) -> Card:
        hero = self.rng.choice(self.heroes)
        return Card(f"p{player}.hero", hero, hero.defaults._replace(mana=self.rng.choice((1, 1, 2, 3, 6))))
