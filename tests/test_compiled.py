"""What must hold for the plain build and the compiled one alike. .ci/compiled.py sets GAMEBATCH_COMPILE."""

import os

from gamebatch.games.gwentstone.actions import COMMANDS
from gamebatch.games.gwentstone.engine import state
from tests.support import ROOT, process, read

SHOULD_BE_COMPILED = os.environ.get("GAMEBATCH_COMPILE") == "1"


def test_the_build_under_test_is_the_one_that_was_asked_for():
    assert state.__file__.endswith(".py") != SHOULD_BE_COMPILED
    assert process("--version").stdout.strip().endswith(b" (compiled)") == SHOULD_BE_COMPILED


def test_commands_keep_their_descriptions_and_arguments(cli, tmp_path):
    assert cli("schema", "--out", "actions").exit_code == 0
    written = sorted((tmp_path / "actions").iterdir())
    assert len(written) >= len(COMMANDS)
    for path in written:
        assert read(path) == read(ROOT / "actions" / path.name)
