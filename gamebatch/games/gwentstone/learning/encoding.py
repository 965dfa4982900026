"""GwentStone's encoding for the learning environment."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any, TypeVar

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import Json, described, show, suggestion_or_list
from gamebatch.games.gwentstone.actions.base import AnyMove
from gamebatch.games.gwentstone.actions.legal_moves import legal_moves
from gamebatch.games.gwentstone.bots.contest import GwentStoneContest, PoolDeal
from gamebatch.games.gwentstone.engine.machine import describe_choice
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.learning.actions import Numbering, option_order
from gamebatch.games.gwentstone.learning.observations import Layout, Observer
from gamebatch.games.gwentstone.saves.reading import sample
from gamebatch.kit import Encoding, MisfitError, Spaces

T = TypeVar("T")


class GwentStoneEncoding(Encoding[State]):
    contest: GwentStoneContest

    @cached_property
    def spaces(self) -> Spaces:
        ruleset, hand, options = (
            self.contest.pool.ruleset,
            self.limits["max_hand"],
            self.limits["max_options"],
        )
        numbering, layout = Numbering(ruleset.row_size, hand, options), Layout(ruleset, hand, options)
        rules = [ruleset.edition, *sorted(pack.name for pack in ruleset.packs)]
        return Spaces(
            layout.parts, numbering.blocks, {"rules": rules, "numbering": numbering, "layout": layout}
        )

    @cached_property
    def _observer(self) -> Observer:
        return Observer(self.spaces.details["layout"])

    @cached_property
    def _numbering(self) -> Numbering:
        numbering: Numbering = self.spaces.details["numbering"]
        return numbering

    @cached_property
    def _known_numbers(self) -> dict[int, dict[int, int]]:
        """By player and by the id of a move. Moves are shared and live on, and hashing one is slow."""
        return {1: {}, 2: {}}

    def deal(self, rng: Random, players: int, chosen: Mapping[str, Any]) -> PoolDeal:
        if not chosen.keys() <= {"decks", "heroes"}:
            raise file_error(
                "options", f'expected a dict with "decks" or "heroes", found {described(chosen)}'
            )
        pool = self.contest.pool
        seats = zip(
            _narrowed(pool.decks, chosen, "decks"), _narrowed(pool.heroes, chosen, "heroes"), strict=True
        )
        sides = [
            pool._replace(decks=decks, heroes=heroes).draw_sides(rng, mirrors=True)[0]
            for decks, heroes in seats
        ]
        return PoolDeal(self.contest, sides, rng.randrange(2**31))

    def observe(self, state: State, player: int) -> Sequence[float]:
        return self._observer.observe(state, player)

    def observation(self, view: Json) -> Sequence[float]:
        """Any state that fits the view gives the same numbers."""
        self._check(view)
        try:
            return self.observe(sample(view, Random(0)), view["player"])
        except KeyError as error:
            raise MisfitError("", f"this view does not fit the encoder's cards: {error}") from None

    def legal(self, state: State) -> dict[int, AnyMove]:
        one, two = state.players
        self._check_sizes(max(len(one.hand), len(two.hand)), len(state.choice.options) if state.choice else 0)
        player, moves = state.current_player, legal_moves(state)
        if state.choice:
            order = _order(describe_choice(state), player)
            return {self._numbering.number(move.echo, player, order): move for move in moves}
        known = self._known_numbers[player]
        legal = {}
        for move in moves:
            number = known.get(id(move))
            if number is None:
                number = known[id(move)] = self._numbering.number(move.echo, player, ())
            legal[number] = move
        return legal

    def numbers(self, view: Json, commands: Iterable[Json]) -> list[int]:
        self._check(view)
        player = view["player"]
        if view["currentPlayer"] != player:
            return []
        order = _order(view["choice"], player)
        try:
            return [self._numbering.number(command, player, order) for command in commands]
        except (KeyError, ValueError) as error:
            raise MisfitError("", f"a move does not fit the encoder's actions: {error}") from None

    def command(self, view: Json, number: int) -> dict[str, Json]:
        self._check(view)
        return self._numbering.move(number, view["player"], _order(view["choice"], view["player"]))

    def _check(self, view: Json) -> None:
        if not isinstance(view, Mapping) or not {"edition", "packs", "hand", "choice"} <= view.keys():
            raise MisfitError("", "expected a view of GwentStone, as player_view gives it")
        rules = [view["edition"], *sorted(pack["name"] for pack in view["packs"]), *view["plugins"]]
        if rules != self.spaces.details["rules"]:
            ours, theirs = show(self.spaces.details["rules"], 200), show(rules, 200)
            raise MisfitError("", f"the encoder is for the edition and packs {ours}, but this has {theirs}")
        options = view["choice"] and view["choice"]["player"] == view["player"] and view["choice"]["options"]
        self._check_sizes(len(view["hand"]), len(options or ()))

    def _check_sizes(self, hand: int, options: int) -> None:
        parts = self.spaces.parts
        if hand > parts["hand"].rows:
            raise MisfitError("hand-limit", f"a hand has {hand} cards, but max_hand is {parts['hand'].rows}")
        if options > parts["options"].rows:
            cause = f"a choice has {options} options, but max_options is {parts['options'].rows}"
            raise MisfitError("option-limit", cause)


def _order(choice: Json, player: int) -> list[int]:
    return option_order(choice["options"] or (), player) if choice else []


def _narrowed(known: dict[str, T], chosen: Mapping[str, Any], key: str) -> list[dict[str, T]]:
    """What each seat is dealt from."""
    names = chosen.get(key, (None, None))
    if not isinstance(names, list | tuple) or len(names) != 2:
        raise file_error("options", f'"{key}" must be a list of two names, found {described(names)}')
    for name in names:
        if name is not None and (not isinstance(name, str) or name not in known):
            hint = suggestion_or_list(str(name), known)
            raise file_error("options", f"{described(name)} is not one of the {key}{hint}")
    return [known if name is None else {name: known[name]} for name in names]
