"""Running faulty engines on the graded suite, and diagnosing them. The benchmark uses this too."""

import json
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from gamebatch.games.gwentstone.game import GAME
from gamebatch.kit import Options
from gamebatch.tools.conformance.diagnosis import Diagnosis
from gamebatch.tools.conformance.judging import check_engine
from gamebatch.tools.conformance.ladder import Ladder
from gamebatch.tools.golden.results import Outcome
from gamebatch.tools.golden.suite import find_suite
from tests import naive_engine
from tests.faulty_engines import FAULTS
from tests.later_faults import LATER_FAULTS
from tests.support import write

ALL_FAULTS = FAULTS | LATER_FAULTS


@cache
def graded_files(edition, seed):
    """By name, each file's bytes, and the naive model's output for it."""
    ladder = Ladder(GAME.with_options(Options(edition)), seed)
    files = {name: json.dumps(file) for topic in ladder.topics for name, file in ladder.files(topic)}
    assert ladder.missed() == []
    return {name: (text.encode(), naive_engine.play(json.loads(text))) for name, text in files.items()}


@cache
def graded_folder(edition, seed):
    folder = TemporaryDirectory()
    for name, (content, expected) in graded_files(edition, seed).items():
        write(Path(folder.name, "input", f"{name}.json"), content)
        write(Path(folder.name, "ref", f"ref_{name}.json"), json.dumps(expected))
    return folder


def is_caught(engine, edition, seed):
    files = graded_files(edition, seed).values()
    return any(engine.run("", content).entries != expected for content, expected in files)


def diagnosed(engine, edition="lite", seed=1):
    """The results. `engine.runs` then counts only the runs of the diagnosis."""
    cases = find_suite(graded_folder(edition, seed).name).cases
    results = list(check_engine(cases, Options(), engine, 1))
    engine.runs = 0
    return Diagnosis(engine, Options()).explain(results)


def faults_in(results):
    return [fault for fault, _ in Outcome("", results, [], None, [], None).faults()]
