"""Playing a large file in one pass, a part at a time, on several cores.

This is the quick way for a sound file. At anything that would have to be reported of a game it gives up,
and the caller takes the usual way, which reads the whole file before it plays any of it.

Processes take turns at the parts. Two messages go round with each turn: what the games so far have left to
the next, and then where their output ends. So every process writes its own output, straight to its place.
"""

import gc
from contextlib import suppress
from itertools import chain
from typing import NamedTuple, Protocol

import orjson

from gamebatch.documents.cutting import CutList, UncutError, cut_games
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.exact_json import dumps
from gamebatch.documents.large import LargeDocument
from gamebatch.documents.text import Json, fold
from gamebatch.documents.undecoded import games_with_undecoded_commands
from gamebatch.kit.actions import Entry
from gamebatch.kit.options import Options
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.deserializer import ScenarioReader
from gamebatch.replay.loading import with_settings
from gamebatch.replay.loop import Playthrough
from gamebatch.replay.rules import DEFAULT_RULES, built_in_names, runs_user_code
from gamebatch.replay.settings import Settings
from gamebatch.system.forks import can_fork
from gamebatch.system.large_files import LargeFile, start_saving
from gamebatch.system.ring import BrokenRingError, Ring, ring_with, usable_cores

# A worker takes about as long to start as it takes to play this much.
_BYTES_FOR_A_WORKER = 4 << 20
# The parts that the first process plays while the others start, if they are spawned.
_HEAD_START = 3


class GiveUpError(Exception):
    pass


class Output(Protocol):
    """Where the output's bytes go. It is sent to every worker."""

    def spell(self, content: bytes) -> bytes:
        """The bytes as this output has them."""

    def put(self, offset: int, opening: bytes, content: memoryview) -> None:
        """Raises GiveUpError to stop."""


class _Plan(NamedTuple):
    cut: CutList
    options: Options
    output: Output
    jobs: int
    # The first of the parts that are shared out.
    first_shared: int


class _Progress(NamedTuple):
    """What the parts so far come to."""

    games: int
    carry: Json


def jobs_for(file: LargeFile, options: Options, settings: Settings, jobs: int | None) -> int:
    """Users' code gets one, since it may print, or keep things from game to game."""
    if options.plugins or fold(options.rules or settings.rules or DEFAULT_RULES) not in built_in_names():
        return 1
    return jobs or max(1, min(usable_cores(), file.size // _BYTES_FOR_A_WORKER))


def play_in_parts(
    file: LargeFile, options: Options, settings: Settings, output: Output, jobs: int | None
) -> tuple[AnyScenario, int] | None:
    """The scenario with only its last games, for its warnings, and the output's size. None if it gave up."""
    jobs = jobs_for(file, options, settings, jobs)
    try:
        with ring_with(jobs - 1, work) as ring:
            cut = cut_games(file)
            if cut is None:
                raise GiveUpError
            cut = cut._replace(is_strict=True)
            first_shared = 0 if can_fork() or len(cut.starts) <= 4 * _HEAD_START else _HEAD_START
            outline = _outline(cut)
            plan = _Plan(cut, with_settings(options, settings, outline), output, jobs, first_shared)
            return _lead(plan, outline, ring)
    except (GiveUpError, BrokenRingError, UncutError, OSError):
        return None


def _outline(cut: CutList) -> LargeDocument:
    """The file with only its last games. Only the places outside its games are right."""
    return LargeDocument(cut, cut.outline(), [0] * len(cut.starts))


def _lead(plan: _Plan, outline: LargeDocument, ring: Ring) -> tuple[AnyScenario, int]:
    if plan.jobs > 1:
        ring.send((plan, 1))
    player = _PartPlayer(plan, outline)
    alone = Ring()
    alone.send(_Progress(0, None))
    alone.send(0)
    for number in range(plan.first_shared):
        player.take_turn(number, alone, alone)
    incoming = alone
    for number in _turns(plan, 0):
        player.take_turn(number, incoming, ring)
        incoming = ring
    ring.receive()
    end = ring.receive()
    closing = plan.output.spell(b"\n]" if end else b"[]")
    plan.output.put(end, closing, memoryview(b""))
    return player.scenario, end + len(closing)


def work(ring: Ring) -> None:
    """What a worker does."""
    gc.disable()
    plan, seat = ring.receive()
    if seat + 1 < plan.jobs:
        ring.send((plan, seat + 1))
    player = _PartPlayer(plan, _outline(plan.cut))
    for number in _turns(plan, seat):
        player.take_turn(number, ring, ring)


def _turns(plan: _Plan, seat: int) -> range:
    """A process's parts. All get as many, so that the messages come back; those past the end are empty."""
    rounds = len(range(plan.first_shared, len(plan.cut.starts), plan.jobs))
    return range(plan.first_shared + seat, plan.first_shared + rounds * plan.jobs, plan.jobs)


class _PartPlayer:
    def __init__(self, plan: _Plan, outline: LargeDocument) -> None:
        self._plan = plan
        try:
            self._reader = ScenarioReader(outline, plan.options)
            self.scenario = self._reader.read()
        except ScenarioError:
            raise GiveUpError from None

    def take_turn(self, number: int, incoming: Ring, outgoing: Ring) -> None:
        try:
            entries = self._play(self._read(number), incoming, outgoing)
        except ScenarioError:
            raise GiveUpError from None
        output = self._plan.output
        listed = output.spell(dumps(entries, option=orjson.OPT_INDENT_2))
        content = memoryview(listed)[1 : -len(output.spell(b"\n]"))]
        offset = incoming.receive()
        outgoing.send(offset + 1 + len(content) if entries else offset)
        if entries:
            output.put(offset, b"," if offset else b"[", content)

    def _read(self, number: int) -> AnyScenario:
        part = self._read_games(number)
        # A single command may decide the edition of the whole file.
        is_same_edition = part.rules.other_editions() == self.scenario.rules.other_editions()
        if not is_same_edition or any(
            warning.path[:1] == ("games",) for warning in part.warnings if warning.path
        ):
            raise GiveUpError
        return part._replace(warnings=[])

    def _read_games(self, number: int) -> AnyScenario:
        cut = self._plan.cut
        # A user's reader may look at the JSON of commands.
        if number < len(cut.starts) - 1 and not runs_user_code(self.scenario.rules):
            with suppress(UncutError):
                return self._reader.read_other_games(games_with_undecoded_commands(cut, number))
        return self._reader.read_other_games(cut.items(number) if number < len(cut.starts) else [])

    def _play(self, part: AnyScenario, incoming: Ring, outgoing: Ring) -> list[Entry]:
        if self._plan.jobs == 1:
            before = incoming.receive()
            entries, carry = _quiet_entries(part, before)
            outgoing.send(_Progress(before.games + len(part.games), carry))
            return entries
        # The games before these are still being played.
        playthrough = Playthrough(part)
        entries = list(chain.from_iterable(playthrough))
        before = incoming.receive()
        carry = part.rules.catch_up(before.carry, entries, playthrough.carry)
        outgoing.send(_Progress(before.games + len(part.games), carry))
        # An expectation may speak of what was carried.
        return entries if part.is_settled else _quiet_entries(part, before)[0]


def _quiet_entries(part: AnyScenario, before: _Progress) -> tuple[list[Entry], Json]:
    playthrough = Playthrough(part, before.games, before.carry)
    entries = list(chain.from_iterable(playthrough))
    if playthrough.scenario.failures or playthrough.scenario.warnings:
        raise GiveUpError
    return entries, playthrough.carry


class Draft(NamedTuple):
    """An output that is written into a file that exists."""

    path: str
    # Whether it is to take the place of an older file.
    replaces: bool = False

    def spell(self, content: bytes) -> bytes:
        return content

    def put(self, offset: int, opening: bytes, content: memoryview) -> None:
        with open(self.path, "r+b") as file:
            file.seek(offset)
            file.write(opening)
            file.write(content)
            if self.replaces:
                start_saving(file, offset)


class Reference(NamedTuple):
    """An output that must be in this file already."""

    file: LargeFile
    line_break: bytes

    def spell(self, content: bytes) -> bytes:
        return content if self.line_break == b"\n" else content.replace(b"\n", self.line_break)

    def put(self, offset: int, opening: bytes, content: memoryview) -> None:
        found = self.file.read(offset, offset + len(opening) + len(content))
        if not found.startswith(opening) or not found.startswith(content, len(opening)):
            raise GiveUpError
