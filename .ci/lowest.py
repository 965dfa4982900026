"""Test gamebatch with the lowest version that pyproject.toml allows of each dependency."""

import re
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# tests/release calls every command. The others go deeper where a library does the work.
PLAIN_TESTS = [
    "tests/release",
    "--ignore=tests/release/test_stored_web.py",
    "tests/test_authoring_tools.py",
    "tests/test_bad_input.py",
    "tests/test_check.py",
    "tests/test_play.py",
    "tests/test_progress.py",
    "tests/test_saved_files.py",
    "tests/arena/test_isolation.py",
]
CLUSTER_TESTS = ["tests/arena", "-k", "cluster"]
LEARN_TESTS = ["tests/learning"]
WEB_TESTS = ["tests/server", "tests/release/test_stored_web.py", "-m", "not browser"]


def at_lowest(requirement: str) -> str:
    """`click>=8.2` as `click==8.2`."""
    bounded = re.fullmatch(r"([^<>=;]+)>=([\w.]+)(?:,[^;]*)?(;.*)?", requirement)
    if bounded is None:
        sys.exit(f'pyproject.toml: give "{requirement}" a lower bound, as NAME>=VERSION')
    return f"{bounded[1]}=={bounded[2]}{bounded[3] or ''}"


def main() -> int:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    test_tools = [tool for tool in extras["dev"] if tool.startswith(("pytest", "hypothesis>"))]
    plain = project["dependencies"] + test_tools
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        python = Path(folder, "Scripts" if sys.platform == "win32" else "bin", "python")
        # Extras come later, so that what they bring along cannot hide what a plain install lacks.
        rounds = [
            (plain, PLAIN_TESTS),
            (plain + extras["web"], WEB_TESTS),
            (plain + extras["cluster"], CLUSTER_TESTS),
            (plain + extras["learn"], LEARN_TESTS),
        ]
        for requirements, tests in rounds:
            pins = list(map(at_lowest, requirements))
            print("With", *pins, flush=True)
            install = ["pip", "install", "--quiet", "--disable-pip-version-check", "-e", ".", *pins]
            for command in (install, ["pytest", "-q", "-n", "auto", *tests]):
                if code := subprocess.call([python, "-m", *command], cwd=ROOT):
                    return code
    return 0


if __name__ == "__main__":
    sys.exit(main())
