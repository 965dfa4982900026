"""Run the benchmarks: `python -m benchmarks [--quick] [NAME...]`. A missed target gives exit code 1."""

import argparse
import platform
import sys
import tempfile
from pathlib import Path

from benchmarks import (
    arena,
    diagnosis,
    failures,
    floors,
    grading,
    growth,
    java,
    learning,
    long_replays,
    measure,
    remembering,
    replay,
    seeking,
    serving,
    solving,
    states,
)
from gamebatch.system.compiled import IS_COMPILED

BENCHMARKS = {
    "small": floors.small,
    "large": floors.large,
    "flat": replay.flat,
    "scaling": replay.scaling,
    "check": replay.check,
    "failing-diff": failures.diff,
    "failing-check": failures.check,
    "failing-engine": failures.engine,
    "long-replay": long_replays.long_replay,
    "growth": growth.growth,
    "playouts": floors.playouts,
    "remembering": remembering.remembering,
    "states": states.states,
    "solving": solving.solving,
    "learning": learning.steps,
    "policy": learning.policy,
    "seeking": seeking.seeking,
    "jobs": arena.jobs,
    "boats": arena.boats,
    "memory": arena.memory,
    "strength": arena.strength,
    "grading": grading.grading,
    "java": java.java,
    "diagnosis": diagnosis.diagnosis,
    "sandbox": grading.sandbox,
    "serving": serving.serving,
}
_ONLY_MEMORY = ("flat", "failing-diff", "failing-check", "failing-engine", "long-replay")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--quick", action="store_true", help="smaller files and one round, for a first look")
    arguments = parser.parse_args()
    names, measure.quick = arguments.names, arguments.quick
    if not set(names) <= set(BENCHMARKS):
        sys.exit(f"the benchmarks are: {', '.join(BENCHMARKS)}")
    build = "compiled" if IS_COMPILED else "plain"
    print(f"The {build} build, with Python {platform.python_version()} on {platform.platform()}")
    if measure.quick:
        print("quick: the targets are meant for the full sizes")
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for name in names or BENCHMARKS:
            if name in _ONLY_MEMORY and sys.platform == "win32":
                print(f"{name}: skipped, since peak memory is not measured on Windows")
                continue
            for figure in BENCHMARKS[name](Path(folder)):
                print(f"{name}: {figure}", flush=True)
                missed |= not figure.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
