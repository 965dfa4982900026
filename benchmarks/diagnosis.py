"""How often the graded suite catches a faulty engine, and how often the diagnosis names its faults."""

from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from itertools import combinations, islice
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.measure import Figure, scaled


def diagnosis(folder: Path) -> Iterator[Figure]:
    # The engines are those of the tests, which have no annotations.
    engines, running = import_module("tests.faulty_engines"), import_module("tests.diagnosing")
    faults: dict[str, Any] = running.ALL_FAULTS

    def engine(*names: str) -> Any:
        return engines.InProcess(engines.edited(engines.BRITTLE, *(faults[name] for name in names)))

    def reported(seed: int, *names: str) -> Any:
        edition = "classic" if any(faults[name].edition == "classic" for name in names) else "lite"
        return running.faults_in(running.diagnosed(engine(*names), edition, seed))

    def pairs() -> Iterator[tuple[str, str]]:
        """Two faults that edit the same place make no pair."""
        every = list(combinations(faults, 2))
        for pair in Random(0).sample(every, len(every)):
            with suppress(LookupError):
                engine(*pair)
                yield pair

    tried = [(name, seed) for seed in range(scaled(10)) for name in faults]
    missed = [
        (name, seed)
        for name, seed in tried
        if not running.is_caught(engine(name), faults[name].edition, seed)
    ]
    print(f"diagnosis: not caught: {missed}")
    yield Figure("engines caught, for each seed", len(tried) - len(missed), len(tried), "engines", 1, True)
    wrong = []
    for seed, name in enumerate(faults):
        found = reported(seed % scaled(10), name)
        wrong += [] if len(found) == 1 and faults[name].breaks(found[0].rule) else [name]
    print(f"diagnosis: not one report under a rule that it breaks: {wrong}")
    yield Figure("single faults named once", len(faults) - len(wrong), len(faults), "engines", 0.9, True)
    count = scaled(200)
    two = sum(len(reported(at % scaled(10), *pair)) == 2 for at, pair in enumerate(islice(pairs(), count)))
    yield Figure("pairs with two reports", two, count, "engines", 0.8, True)
