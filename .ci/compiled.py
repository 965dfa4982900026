"""Build the compiled core as a user would, in an environment of its own, and test it."""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TESTS = [
    "tests/rules",
    "tests/release",
    "tests/games",
    "tests/test_api.py",
    "tests/test_compiled.py",
    "tests/test_course.py",
    "tests/test_house_rules.py",
    "tests/test_keys.py",
    "tests/test_large_inputs.py",
    "tests/test_packs.py",
    "tests/test_paused_games.py",
    "tests/test_plugins.py",
    "tests/test_rich_plugins.py",
    "tests/test_rich_properties.py",
    "tests/test_run.py",
    "tests/test_solve.py",
]


def main() -> int:
    # With a safe path, `python -m gamebatch` finds the installed package, and not the checkout.
    variables = os.environ | {"GAMEBATCH_COMPILE": "1", "PYTHONSAFEPATH": "1", "PYTHONPATH": ""}
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        python = Path(folder, "Scripts" if sys.platform == "win32" else "bin", "python")
        tools = ["pytest", "pytest-xdist", "hypothesis", "pyyaml"]
        install = ["pip", "install", "--quiet", "--disable-pip-version-check", ".[web]", *tools]
        test = [
            "pytest",
            "-q",
            "-n",
            "auto",
            "-o",
            "pythonpath=",
            "-m",
            "not browser",
            "-k",
            "not cluster",
            *TESTS,
        ]
        for command in (install, test):
            if code := subprocess.call([python, "-m", *command], cwd=ROOT, env=variables):
                return code
    return 0


if __name__ == "__main__":
    sys.exit(main())
