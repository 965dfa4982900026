"""Files, processes and worker pools, with all that differs on Windows."""
