"""How many cores there are to work on. Asking does not import what workers need."""

import os


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # Windows can wait for no more workers than this.
    return min(cores or 1, 61)
