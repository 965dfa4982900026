"""A deck against others, with one bot on both sides."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

import orjson

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.bots.contest import GwentStoneContest, dealing_from
from gamebatch.games.gwentstone.bots.deals import Pool, Side, opening_of, pool_from_json
from gamebatch.games.gwentstone.web import gwentstone
from gamebatch.games.gwentstone.web.decks import DeckRules
from gamebatch.kit import Turn

# A game that gets this far counts as a draw.
_MOST_ROUNDS = 100
_MOST_MOVES = 5000


class Pairing(NamedTuple):
    """All that a worker needs to play. Deck 0 is on trial, and the others are its opponents."""

    pool: bytes
    plugins: tuple[str, ...]
    bot: str

    def play(self, opponent: int, seed: int) -> tuple[float, float]:
        """The deck's scores in two games with the same draws: it starts one, and its opponent the other."""
        contest, rng = _contest(self.pool, self.plugins), Random(seed)
        decks, heroes = contest.pool.decks, contest.pool.heroes
        # One seed shuffles both decks, so each is first put in an order of its own.
        sides = [
            Side(key, rng.sample(decks[key], len(decks[key])), key, heroes[key])
            for key in ("0", str(opponent + 1))
        ]
        deal = rng.randrange(2**31)
        return self._score(contest, sides, deal), 1 - self._score(contest, sides[::-1], deal)

    def _score(self, contest: GwentStoneContest, sides: list[Side], seed: int) -> float:
        """That of the side which starts."""
        state = contest.game.new_state(opening_of(sides, seed))
        bots = {player: contest.bots()[self.bot]() for player in (1, 2)}
        for player, bot in bots.items():
            bot.start(player, seed * 2 + player)
        for _ in range(_MOST_MOVES):
            if state.is_over or state.round > _MOST_ROUNDS:
                break
            player = state.current_player
            bots[player].choose(Turn(contest, state, player)).take_effect(state)
        return {1: 1, 2: 0}.get(state.winner or 0, 0.5)


def pairing(rules: DeckRules, decks: Sequence[Json], bot: str) -> Pairing:
    """The packs go along as they were loaded, since their files may have changed."""
    read = {str(number): rules.read(deck) for number, deck in enumerate(decks)}
    pool = Pool(
        rules.ruleset,
        {key: deck.cards for key, deck in read.items()},
        {key: deck.hero for key, deck in read.items()},
    )
    return Pairing(orjson.dumps(pool.to_json()), rules.options.plugins, bot)


@lru_cache(maxsize=1)
def _contest(pool: bytes, plugins: tuple[str, ...]) -> GwentStoneContest:
    return dealing_from(gwentstone(), pool_from_json(orjson.loads(pool), plugins))
