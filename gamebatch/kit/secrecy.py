"""Which parts of a game's views are the same for every player, and so may be shown to a spectator.

It is not enough that the views agree now. Two hands may be equal by chance, and showing them would tell each
player of the other's. So a part is public only if the views also agree on it throughout some random games.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from gamebatch.documents.text import Json
from gamebatch.kit.parts import MissingPartError, has_part
from gamebatch.kit.positions import as_json
from gamebatch.kit.rules import AnyRules, Rules
from gamebatch.kit.sampling import random_steps
from gamebatch.kit.state import State

# Keys from the top of a view down. A list is public or private as a whole, unless its items are objects.
_Path = tuple[str | None, ...]
_EVERY_ITEM = None
_LEFT_OUT: Any = object()
_SAMPLED_MOVES = 1500


class Secrets:
    def __init__(self, game: AnyRules) -> None:
        self._game = game
        self._private: set[_Path] = set()
        try:
            for step in random_steps(game, _SAMPLED_MOVES) if has_part(game, Rules.view) else ():
                self._private.update(_differences(self._views(step.state), ()))
        except MissingPartError:
            # With no games to learn from, nothing is known to be public.
            self._private.add(())

    def public_part(self, state: State) -> Json:
        views = self._views(state)
        public = _without(views[0], (), self._private.union(_differences(views, ())))
        return {} if public is _LEFT_OUT else public

    def private_part(self, state: State, player: int) -> list[Json]:
        """The values in a player's view that are not public."""
        if not self._private:
            return []
        return list(_within(as_json(self._game.view(state, player)), (), self._private))

    def _views(self, state: State) -> list[Json]:
        return [as_json(self._game.view(state, player)) for player in state.player_numbers()]


@cache
def secrets_of(game: AnyRules) -> Secrets:
    return Secrets(game)


def _differences(values: Sequence[Json], path: _Path) -> Iterator[_Path]:
    """Where the same part of each player's view differs."""
    first = values[0]
    if all(value == first for value in values):
        return
    if all(isinstance(value, dict) for value in values):
        keys = {key for value in values for key in value}
        # Below the top, the keys may be the secret, as in a count for each card.
        if not path or all(value.keys() == keys for value in values):
            for key in keys:
                yield from _differences([value.get(key, _LEFT_OUT) for value in values], (*path, key))
            return
    elif all(_is_list_of_objects(value) and len(value) == len(first) for value in values):
        inner = {
            each for items in zip(*values, strict=True) for each in _differences(items, (*path, _EVERY_ITEM))
        }
        # Objects with different names are different cards, and what they share is chance.
        if not inner & {(*path, _EVERY_ITEM), (*path, _EVERY_ITEM, "name")}:
            yield from inner
            return
    yield path


def _is_list_of_objects(value: Json) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _without(value: Json, path: _Path, private: set[_Path]) -> Json:
    if path in private:
        return _LEFT_OUT
    if isinstance(value, list):
        items = [_without(item, (*path, _EVERY_ITEM), private) for item in value]
        return _LEFT_OUT if any(item is _LEFT_OUT for item in items) else items
    if isinstance(value, dict) and value:
        members = {key: _without(item, (*path, key), private) for key, item in value.items()}
        return {key: item for key, item in members.items() if item is not _LEFT_OUT} or _LEFT_OUT
    return value


def _within(value: Json, path: _Path, private: set[_Path]) -> Iterator[Json]:
    if path in private:
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _within(item, (*path, _EVERY_ITEM), private)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _within(item, (*path, key), private)
