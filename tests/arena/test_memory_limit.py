"""Counting a bot's memory where the system has no proportional set size, as on Windows and macOS."""

from types import SimpleNamespace

import psutil

from gamebatch.system.usage import MemoryLimit

MB = 2**20


class Process:
    def __init__(self, resident, own=None):
        self.memory = SimpleNamespace(rss=resident * MB, uss=own and own * MB)
        self.counts = 0

    def memory_info(self):
        return self.memory

    def memory_full_info(self):
        self.counts += 1
        if self.memory.uss is None:
            raise psutil.AccessDenied
        return self.memory


def is_over(megabytes, family):
    return MemoryLimit(megabytes).is_exceeded(family)


def test_shared_pages_count_once():
    # 240 MB shared, and five times 10 MB of their own.
    family = [Process(250, own=10) for _ in range(5)]
    assert not is_over(290, family)
    assert is_over(289, family)


def test_a_process_that_hides_its_details_counts_whole():
    assert is_over(499, [Process(250), Process(250)])


def test_pages_are_not_walked_while_resident_sizes_settle_it():
    family = [Process(250, own=10), Process(250, own=10)]
    assert not is_over(500, family)
    assert is_over(249, family)
    assert family[0].counts == 0
