"""A replay's steps, stored in a pool one at a time, so that a long game takes little memory."""

from itertools import compress, count
from operator import is_not
from typing import Any

from gamebatch.documents.text import Json, JsonPath, clip, printable, show
from gamebatch.games.gwentstone.core.pieces import Card
from gamebatch.games.gwentstone.core.state import Player
from gamebatch.games.gwentstone.presenting.scenes import held, scene, told
from gamebatch.games.gwentstone.presenting.sentences import Narrator
from gamebatch.kit import START, Step, step_path
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.tools.viewer.pool import Pool

MOST_STEPS_OF_A_GAME = 20_000
_LONGEST_COMMENT = 2000


class Recording:
    def __init__(self, scenario: AnyScenario) -> None:
        self.scenario = scenario
        self.pool = Pool()
        # These two hold indices in the pool.
        self.steps: list[int] = []
        self.hands: list[int] = []
        # The number of commands recorded, by game.
        self.lengths: dict[int, int] = {}
        # The names of the cards that are drawn on the page.
        self.names: set[str] = set()
        self._narrator = Narrator()
        self._scene = 0
        # Each player's latest hand, and its place in `hands`.
        self._latest_hands: dict[int, tuple[list[Card], int | None]] = {}

    def has_room_for(self, step: Step[Any]) -> bool:
        return step.number < MOST_STEPS_OF_A_GAME and not self.pool.is_full

    def add(self, step: Step[Any]) -> None:
        if step.number == START:
            self._latest_hands.clear()
        # Every change to a state has an event.
        if step.events or step.number == START:
            self.names |= {unit.type.name for unit in step.state.units()}
            hands = [self._hand(player) for player in step.state.players]
            self._scene = self.pool.add(scene(step.state, hands))
        document, path = self.scenario.document, step_path(step.game, step.number)
        record = {
            "game": step.game,
            "number": step.number,
            "line": document.locator.find(path).line,
            "comment": _comment(document.value, path),
            "told": told(step, self._narrator),
            "failures": self.scenario.failures_of(step.game, step.number),
        }
        parts = {key: self.pool.add(value) for key, value in record.items()}
        self.steps.append(self.pool.add_object(parts | {"scene": self._scene}))
        self.lengths[step.game] = step.number + 1

    def _hand(self, player: Player) -> int | None:
        """The place of a player's hand in `hands`, or None until they have held a card.

        A hand is stored as a change to the one before, since it may hold thousands of cards.
        """
        before, place = self._latest_hands.get(player.number, ([], None))
        start = _shared_start(before, player.hand) if _lost_cards(before, player.hand) else len(before)
        if start == len(before) == len(player.hand):
            return place
        end = _shared_start(before[start:][::-1], player.hand[start:][::-1])
        added = player.hand[start : len(player.hand) - end]
        self.names |= {card.type.name for card in added}
        change = {
            "before": place,
            "start": start,
            "removed": len(before) - end - start,
            "added": [held(card, player.number) for card in added],
        }
        place = len(self.hands)
        self.hands.append(self.pool.add(change))
        before[start : len(before) - end] = added
        self._latest_hands[player.number] = (before, place)
        return place


def _lost_cards(before: list[Card], hand: list[Card]) -> bool:
    """Cards join a hand only at its end, so none has left if the last is still in its place."""
    return hand[len(before) - 1 : len(before)] != before[-1:]


def _shared_start(one: list[Card], other: list[Card]) -> int:
    """How many cards two hands begin with alike."""
    differing_places = compress(count(), map(is_not, one, other))
    return next(differing_places, min(len(one), len(other)))


def _comment(written: Json, path: JsonPath) -> str:
    """The "comment" of the object at `path`, as text."""
    for part in path:
        written = written[part]
    comment = written.get("comment")
    if comment is None:
        return ""
    if type(comment) is not str:
        return show(comment, _LONGEST_COMMENT)
    return "\n".join(map(printable, clip(comment.strip(), _LONGEST_COMMENT).splitlines()))
