"""Testing other engines: generated suites, coverage, running them, and shrinking their faults."""
