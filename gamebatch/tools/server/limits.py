"""What one server accepts. docs/serve.md states these."""

from collections import OrderedDict
from time import monotonic
from typing import NamedTuple

_MOST_REMEMBERED_CLIENTS = 10_000


class Limits(NamedTuple):
    request_bytes: int = 1 << 20
    requests_a_second: float = 30
    request_burst: int = 120
    message_bytes: int = 4096
    messages_a_second: float = 20
    message_burst: int = 60
    name_length: int = 40
    chat_length: int = 300
    chat_a_second: float = 1
    chat_burst: int = 5
    chat_lines: int = 100
    games: int = 20_000
    listed_games: int = 100
    games_of_a_visitor: int = 10
    moves_in_a_game: int = 2000
    # After this long a game with no move is deleted, and the owner may clear the others away.
    kept_seconds: float = 30 * 24 * 3600
    # A game that has rested this long leaves memory. If it has no move, it may make way for a new one.
    abandoned_seconds: float = 15 * 60
    unwatched_seconds: float = 60
    sockets: int = 800
    sockets_of_a_visitor: int = 20
    spectators: int = 300
    spectators_of_a_game: int = 50
    waiting_messages: int = 100
    replays_of_a_visitor: int = 3
    bot_processes: int = 8
    bot_seconds: float = 10
    bot_pause_seconds: float = 0.9
    # The recorder's, which docs/recorder.md states. A guest is anyone without the owner's link.
    opened_bytes: int = 8_000_000
    owner_scenario_bytes: int = 700_000
    guest_scenario_bytes: int = 100_000
    owner_items: int = 50_000
    guest_items: int = 1000
    owner_seconds: float = 30
    guest_seconds: float = 1
    waiting_edits: int = 16
    # docs/decks.md states those of decks.
    decks: int = 5000
    decks_of_a_visitor: int = 50
    deck_cards: int = 100
    deck_bytes: int = 32_768
    trials: int = 2
    trial_games: int = 2000
    trial_seconds: float = 300


class Allowance:
    """A token bucket: `burst` uses at once, and then `per_second`."""

    def __init__(self, per_second: float, burst: int) -> None:
        self._per_second = per_second
        self._burst = burst
        self._left = float(burst)
        self._counted_at = monotonic()

    def take(self) -> bool:
        now = monotonic()
        self._left = min(self._burst, self._left + (now - self._counted_at) * self._per_second)
        self._counted_at = now
        if self._left < 1:
            return False
        self._left -= 1
        return True


class Allowances:
    """An allowance for each client. Those that have been quiet longest are forgotten first."""

    def __init__(self, per_second: float, burst: int) -> None:
        self._per_second = per_second
        self._burst = burst
        self._by_client: OrderedDict[str, Allowance] = OrderedDict()

    def take(self, client: str) -> bool:
        allowance = self._by_client.pop(client, None) or Allowance(self._per_second, self._burst)
        self._by_client[client] = allowance
        if len(self._by_client) > _MOST_REMEMBERED_CLIENTS:
            self._by_client.popitem(last=False)
        return allowance.take()
