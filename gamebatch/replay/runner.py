"""Running a file of any size: each part is read and played, and the results are joined in order.

A small file is one part. The parts of a large one are shared among worker processes, so that memory stays
flat and every core is used.
"""

import gc
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from gamebatch.documents.document import Document, serialize_entries
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.long_lists import LongList
from gamebatch.documents.report import Problems
from gamebatch.documents.text import Json
from gamebatch.kit.actions import Entry
from gamebatch.kit.options import Options
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.deserializer import Part, ScenarioReader
from gamebatch.replay.examiner import Findings
from gamebatch.replay.loop import Playthrough
from gamebatch.replay.rules import names_user_code
from gamebatch.system.cores import usable_cores

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")
# A worker takes about as long to start as it takes to play this many parts.
_PARTS_FOR_A_WORKER = 16


class Output(NamedTuple):
    """The entries of one game: how many they are, and their JSON."""

    size: int
    serialized: bytes


class _PlayedPart(NamedTuple):
    """All that comes of a part. It can leave a worker, so it holds no game's objects."""

    problems: Problems
    is_complete: bool
    has_expectation: bool
    has_commands: bool
    other_editions: Mapping[str, str]
    findings: Findings
    outputs: Iterable[Output]
    # What the next part inherits.
    carry: Json


class _RulesChangedError(Exception):
    """A part has changed the rules of the whole file, as one classic command does in GwentStone."""


class Run:
    # Once the last output has been given: the file's rules, warnings and failures, without its games.
    scenario: AnyScenario
    has_commands = False

    def __init__(self, document: Document, options: Options, jobs: int | None = None) -> None:
        self._reader = ScenarioReader(document, options)
        self._jobs = count_jobs(document, options, jobs)
        # The parts that a reader must see before it knows the file's rules.
        self._deciding_parts = [0]

    def feed(self, consume: Callable[[Iterator[Output]], T]) -> T:
        """Play the file, and give its outputs to `consume`. Raises ScenarioError.

        An error can come after the last output, and a late change of the rules calls `consume` anew.
        So it must publish nothing until the outputs have ended.
        """
        while True:
            try:
                with closing(self._outputs()) as outputs:
                    result = consume(outputs)
                    for _ in outputs:
                        pass
                return result
            except _RulesChangedError:
                self._reader.read_part(self._deciding_parts[-1])

    def _outputs(self) -> Generator[Output, None, None]:
        first = self._reader.read_part(0)
        report, findings = self._reader.header_report(), Findings()
        is_complete, has_expectation = True, False
        with closing(self._played_parts(first)) as parts:
            for number, part in enumerate(parts):
                if part.other_editions != first.scenario.rules.other_editions():
                    self._deciding_parts.append(number)
                    raise _RulesChangedError
                report.add(part.problems)
                # What follows a game that cannot be started might only fail because of it.
                if is_complete:
                    findings.add(part.findings)
                is_complete &= part.is_complete
                has_expectation |= part.has_expectation
                self.has_commands |= part.has_commands
                if not report.errors and not findings.errors:
                    yield from part.outputs
        self._reader.check_whole(report, has_expectation)
        if report.errors:
            report.add(Problems(findings.errors))
            raise ScenarioError(report.in_file_order())
        self.scenario = findings.settle(first.scenario._replace(games=[], warnings=report.warnings))

    def _played_parts(self, first: Part) -> Generator[_PlayedPart, None, None]:
        played = _play(first, None)
        yield played
        others = range(1, self._reader.part_count)
        if self._jobs > 1:
            yield from self._play_in_workers(others, self._jobs, played.carry)
            return
        for number in others:
            played = _play(self._reader.read_part(number), played.carry)
            yield played

    def _play_in_workers(self, numbers: range, jobs: int, carry: Json) -> Iterator[_PlayedPart]:
        """The workers take turns at the parts. Each is told its carry when the part before is done."""
        from gamebatch.system.workers import Worker

        with ExitStack() as stack:
            workers = []
            for seat in range(jobs):
                workers.append(
                    Worker(_work, self._reader, self._deciding_parts, numbers[seat::jobs], may_fork=True)
                )
                stack.callback(workers[-1].kill)
            workers[0].send(carry)
            for turn in range(len(numbers)):
                played: _PlayedPart = workers[turn % jobs].receive()
                workers[(turn + 1) % jobs].send(played.carry)
                yield played


def count_jobs(document: Document, options: Options, asked_for: int | None) -> int:
    """How many processes should share a file. Users' code gets one, since it may print or keep state."""
    games = document.value.get("games") if type(document.value) is dict else None
    if not isinstance(games, LongList) or names_user_code(options):
        return 1
    worth_starting = min(usable_cores(), games.block_count // _PARTS_FOR_A_WORKER)
    return max(1, min(asked_for or worth_starting, games.block_count - 1))


def _play(part: Part, carry: Json) -> _PlayedPart:
    playthrough = Playthrough(part.scenario, part.first_game, carry)
    games = list(playthrough.games())
    return _played(part, playthrough.examiner.findings, games, playthrough.carry)


def _play_early(part: Part, wait_for_carry: Callable[[], Json]) -> _PlayedPart:
    """Play a part while those before it are still being played, and then correct it for their carry."""
    playthrough = Playthrough(part.scenario, part.first_game)
    games = list(playthrough.games())
    earlier = wait_for_carry()
    if not part.scenario.is_settled:
        # An expectation may speak of the carry, so only the carry of this play is of use.
        return _play(part, earlier)
    carry = part.scenario.rules.catch_up(earlier, list(chain.from_iterable(games)), playthrough.carry)
    return _played(part, playthrough.examiner.findings, games, carry)


def _played(part: Part, findings: Findings, games: list[list[Entry]], carry: Json) -> _PlayedPart:
    return _PlayedPart(
        part.problems,
        part.is_complete,
        part.has_expectation,
        any(game.actions for game in part.scenario.games),
        part.scenario.rules.other_editions(),
        findings,
        (Output(len(entries), serialize_entries(entries)) for entries in games),
        carry,
    )


def _work(pipe: "Connection", reader: ScenarioReader, deciding_parts: list[int], numbers: range) -> None:
    """What a worker does."""
    gc.disable()
    for number in deciding_parts:
        reader.read_part(number)
    for number in numbers:
        played = _play_early(reader.read_part(number), pipe.recv)
        pipe.send(played._replace(outputs=list(played.outputs)))
