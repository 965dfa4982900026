"""From a view and its moves to arrays, and from an action back to a move."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any, Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from gamebatch.api import Action, Paths, _paths
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import clip, printable, show
from gamebatch.games.gwentstone.bots.deals import default_pool
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.learning.actions import Numbering, option_order
from gamebatch.games.gwentstone.learning.observations import Array, Layout
from gamebatch.kit import Options

MAX_HAND = 40
MAX_OPTIONS = 40
View = Mapping[str, Any]
Observation = dict[str, NDArray[Any]]


class Encoder:
    """What the environment shows an agent, for a bot that has only a view and its moves."""

    def __init__(
        self,
        *,
        edition: str | None = None,
        packs: Paths = (),
        max_hand: int = MAX_HAND,
        max_options: int = MAX_OPTIONS,
    ) -> None:
        self._prepare(default_pool(Options(edition, packs=_paths(packs))).ruleset, max_hand, max_options)

    @classmethod
    def _of(cls, ruleset: Ruleset, max_hand: int, max_options: int) -> Self:
        encoder = cls.__new__(cls)
        encoder._prepare(ruleset, max_hand, max_options)
        return encoder

    def _prepare(self, ruleset: Ruleset, max_hand: int, max_options: int) -> None:
        self._max_hand = whole_number("max_hand", max_hand, least=1)
        self._max_options = whole_number("max_options", max_options, least=1)
        self._rules = [ruleset.edition, *sorted(pack.name for pack in ruleset.packs)]
        self._numbering = Numbering(ruleset.row_size, self._max_hand, self._max_options)
        self._layout = Layout(ruleset, self._max_hand, self._max_options)
        self.observation_size = self._layout.size
        self.action_count = self._numbering.size
        self.actions = dict(self._numbering.blocks)
        self.columns = {name: list(part.columns) for name, part in self._layout.parts.items()}

    def observe(self, view: View, moves: Iterable[Action | Mapping[str, Any]]) -> Observation:
        """The "observation" and the "action_mask". `moves` are the legal moves, in either form."""
        self._check(view)
        is_mover = view["currentPlayer"] == view["player"]
        written = [move if isinstance(move, Mapping) else move.to_json() for move in moves if is_mover]
        try:
            return self._arrays(view, self._numbers(written, view["player"], view["choice"]))
        except (KeyError, ValueError) as error:
            cause = f"this view or a move does not fit the encoder's cards and actions: {error}"
            raise file_error("view", printable(cause)) from None

    def move(self, view: View, action: SupportsIndex) -> dict[str, Any]:
        """The command that an action stands for. It is legal if the mask says so."""
        self._check(view)
        return self._move(action, view["player"], view["choice"])

    def split(self, observation: Array) -> dict[str, Array]:
        """The observation's parts by name, each with its rows and `columns`. A batch keeps its first axes."""
        *batch, size = np.shape(observation) or (0,)
        if size != self.observation_size:
            raise file_error("observation", f"expected an array of {self.observation_size} numbers")
        return {
            name: observation[..., start : start + rows * len(columns)].reshape(*batch, rows, len(columns))
            for name, (start, rows, columns) in self._layout.parts.items()
        }

    def _check(self, view: View) -> None:
        if not isinstance(view, Mapping) or not {"edition", "packs", "hand", "choice"} <= view.keys():
            raise file_error("view", "expected a view of GwentStone, as player_view gives it")
        rules = [view["edition"], *sorted(pack["name"] for pack in view["packs"]), *view["plugins"]]
        if rules != self._rules:
            ours, theirs = show(self._rules, 200), show(rules, 200)
            raise file_error(
                "view", f"the encoder is for the edition and packs {ours}, but this has {theirs}"
            )
        options = view["choice"] and view["choice"]["player"] == view["player"] and view["choice"]["options"]
        if excess := self._excess(len(view["hand"]), len(options or ())):
            raise file_error("view", excess[1])

    def _excess(self, hand: int, options: int) -> tuple[str, str] | None:
        """The limit that a hand or a choice of this size is over, if any, and a sentence about it."""
        if hand > self._max_hand:
            return "hand-limit", f"a hand has {hand} cards, but max_hand is {self._max_hand}"
        if options > self._max_options:
            return "option-limit", f"a choice has {options} options, but max_options is {self._max_options}"
        return None

    def _numbers(self, moves: Iterable[Mapping[str, Any]], player: int, choice: View | None) -> list[int]:
        order = _order(choice, player)
        return [self._numbering.number(move, player, order) for move in moves]

    def _move(self, action: object, player: int, choice: View | None) -> dict[str, Any]:
        number = whole_number("action", action, least=0, most=self.action_count - 1)
        return self._numbering.move(number, player, _order(choice, player))

    def _arrays(self, view: View, legal: list[int]) -> Observation:
        mask = np.zeros(self.action_count, np.int8)
        mask[legal] = 1
        return {"observation": self._layout.observation(view), "action_mask": mask}


def _order(choice: View | None, player: int) -> list[int]:
    return option_order(choice["options"] or (), player) if choice else []


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    """An argument as an int. numpy's integers count, also in an array with no axes."""
    if isinstance(value, np.ndarray) and value.shape == ():
        value = value.item()
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if number >= least and (most is None or number <= most):
            return number
    bounds = f"of at least {least}" if most is None else f"from {least} to {most}"
    raise file_error(name, f"expected a whole number {bounds}, found {described(value)}")


def described(value: object) -> str:
    return clip(printable(repr(value)), 60)
