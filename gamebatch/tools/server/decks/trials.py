"""Trying a deck: each trial plays in a worker process of its own, which gives way to live games."""

import secrets
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from threading import Event, Thread
from time import monotonic

from gamebatch.documents.text import Json
from gamebatch.figures import interval_text
from gamebatch.system.workers import Worker, WorkerLostError, lower_priority, serve_jobs
from gamebatch.tools.balance.win_rates import WinRate
from gamebatch.tools.server.limits import Limits
from gamebatch.tools.server.messages import RefusedError
from gamebatch.tools.server.workers import JobError

_MOST_KEPT_RESULTS = 200


# Takes an opponent, counted from 0, and a seed. Gives the deck's scores in a pair of games. It must pickle.
Pairing = Callable[[int, int], tuple[float, float]]


class Tally:
    """A pair is one observation, since its two games share their draws. A draw is half a win."""

    def __init__(self) -> None:
        self._rate = WinRate()
        self._scores: Counter[float] = Counter()

    def add(self, scores: tuple[float, float]) -> None:
        self._rate.add(sum(scores) / 2)
        self._scores.update(scores)

    def to_json(self) -> dict[str, Json]:
        rate = self._rate.estimate().to_json()
        counts = {"won": self._scores[1], "drawn": self._scores[0.5], "lost": self._scores[0]}
        return {**counts, "rate": rate, "text": interval_text(rate, ".0%")}


class Trial:
    """Its thread only waits for the worker. Each report is a new object, so that any thread can read it."""

    def __init__(self, pairing: Pairing, opponents: Sequence[str], games: int, about: Json) -> None:
        """`games` is the number against each opponent, and `about` is repeated in each report."""
        self._pairing = pairing
        self._total = Tally()
        self._opponents = [(name, Tally()) for name in opponents]
        self._pairs = games // 2 * len(opponents)
        self._about = about
        self._played = 0
        self._stop = Event()
        self._update(is_running=True)

    def start(self, seconds: float) -> None:
        self._deadline = monotonic() + seconds
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Blocks until the worker is gone."""
        self._stop.set()
        self._thread.join()

    def _run(self) -> None:
        cause = None
        try:
            with closing(Worker(serve_jobs, partial(lower_priority, further=True))) as worker:
                self._play(worker)
        except TimeoutError:
            cause = "Stopped." if self._stop.is_set() else "Stopped at the server's time limit."
        except WorkerLostError:
            cause = "The process that played the games was ended, perhaps for lack of memory."
        except Exception as error:
            cause = f"A game could not be played: {error}"
        finally:
            self._update(is_running=False, cause=cause)

    def _play(self, worker: Worker) -> None:
        for number in range(self._pairs):
            # In turn, so that a trial that is cut short is still spread evenly.
            opponent = number % len(self._opponents)
            scores = worker.call(_play_pair, (self._pairing, opponent), self._must_end)
            self._total.add(scores)
            self._opponents[opponent][1].add(scores)
            self._played += len(scores)
            self._update(is_running=True)

    def _must_end(self) -> bool:
        return self._stop.is_set() or monotonic() >= self._deadline

    def _update(self, is_running: bool, cause: str | None = None) -> None:
        self.report: dict[str, Json] = {
            **self._about,
            "isRunning": is_running,
            "cause": cause,
            "played": self._played,
            "planned": self._pairs * 2,
            "total": self._total.to_json(),
            "opponents": [{"name": name, **tally.to_json()} for name, tally in self._opponents],
        }


class Trials:
    """Each visitor's latest trial. None of this is stored."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._by_visitor: dict[str, Trial] = {}

    def latest(self, visitor_id: str) -> Trial | None:
        return self._by_visitor.get(visitor_id)

    def running(self) -> dict[str, Trial]:
        return {visitor: trial for visitor, trial in self._by_visitor.items() if trial.report["isRunning"]}

    def start(self, visitor_id: str, trial: Trial) -> None:
        running = self.running()
        if visitor_id in running:
            raise RefusedError(409, "You are trying a deck already. Stop that first.")
        if len(running) >= self._limits.trials:
            raise RefusedError(503, "The server is busy trying other decks. Try again in a minute.")
        self._by_visitor.pop(visitor_id, None)
        if len(self._by_visitor) >= _MOST_KEPT_RESULTS:
            del self._by_visitor[next(each for each in self._by_visitor if each not in running)]
        trial.start(self._limits.trial_seconds)
        self._by_visitor[visitor_id] = trial


def _play_pair(pairing: Pairing, opponent: int) -> tuple[float, float]:
    try:
        return pairing(opponent, secrets.randbits(64))
    except Exception as error:
        # A plug-in may raise anything, and the visitor should learn what.
        raise JobError(str(error)) from None
