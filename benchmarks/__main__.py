"""Run the benchmarks: `python -m benchmarks [NAME...]`. The exit code is 1 if a target is missed."""

import platform
import sys
import tempfile
from pathlib import Path

from benchmarks import arena, playouts, replay, seeking

BENCHMARKS = {
    "small": replay.small,
    "large": replay.large,
    "scaling": replay.scaling,
    "check": replay.check,
    "playouts": playouts.playouts,
    "seeking": seeking.seeking,
    "jobs": arena.jobs,
    "memory": arena.memory,
    "strength": arena.strength,
}


def main(names: list[str]) -> int:
    if not set(names) <= set(BENCHMARKS):
        sys.exit(f"the benchmarks are: {', '.join(BENCHMARKS)}")
    print(f"Python {platform.python_version()} on {platform.platform()}")
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for name in names or BENCHMARKS:
            for figure in BENCHMARKS[name](Path(folder)):
                print(f"{name}: {figure}", flush=True)
                missed |= not figure.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
