import shutil

import pytest

from tests.support import plain_scenario, posix_only, read, require, write

FIRST = "def choose(view, moves):\n    return moves[0]\n"


def entered(cli, *bots):
    result = cli("tournament", *bots, "--games", 2, "--rounds", 1, "--jobs", 1, "--out", "cup")
    assert result.exit_code == 0, result.output
    return [bot["name"] for bot in read("cup/tournament.json")["bots"]], result.output


def test_a_folder_stands_for_its_bots_and_says_what_it_leaves_out(cli):
    write("my bots/b=c.py", "from shared import first\nchoose = first\n")
    write("my bots/a.py", FIRST)
    write("my bots/copy.py", "from a import choose\n")
    write("my bots/shared.py", "# We choose the first.\ndef first(view, moves):\n    return moves[0]\n")
    for name in (".hidden.py", "_draft.py", "old/c.py", "notes.txt"):
        write(f"my bots/{name}", FIRST)
    names, output = entered(cli, "random", "my bots")
    assert names == ["random", "a", "b=c", "copy"]
    notes = [line for line in output.splitlines() if line.startswith("note: left out")]
    left_out = [note.split(": ")[1].removeprefix("left out my bots")[1:] for note in notes]
    assert left_out == [".hidden.py", "_draft.py", "notes.txt", "old", "shared.py"]


def test_a_module_that_a_javascript_bot_uses_is_no_bot(cli):
    require(shutil.which("node"), "Node.js is not installed")
    for name in ("one", "two"):
        write(f"bots/{name}.js", "require('./port').port(require('./aim'));")
    write("bots/aim.js", "module.exports = () => ({});")
    write("bots/port.js", "exports.port = () => {};")
    assert entered(cli, "bots", "--rules", "boats")[0] == ["one", "two"]


@posix_only
def test_broken_bots_and_programs_enter(cli):
    write("bots/broken.py", "def choose(view, moves)\n")
    write("bots/script", "#!/bin/sh\n").chmod(0o755)
    write("bots/LICENSE", "Free.\n").chmod(0o755)
    assert entered(cli, "bots", "random")[0] == ["broken", "script", "random"]


def test_a_built_in_bot_comes_before_a_folder(cli):
    write("random/a.py", FIRST)
    assert entered(cli, "random", "./random")[0] == ["random", "a"]


@pytest.mark.parametrize(
    ("command", "error"),
    [
        ("tournament bots --out cup", "give at least two bots"),
        ("tournament empty random greedy --out cup", "there is no bot in this folder"),
        ("tournament mine=bots random --out cup", "this is a folder, but one bot is needed"),
        ("play --against bots", "this is a folder, but one bot is needed"),
        ("balance decks.json --bot bots", "this is a folder, but one bot is needed"),
    ],
)
def test_a_folder_is_refused(cli, command, error):
    write("bots/a.py", FIRST)
    write("empty/notes.txt", "")
    write("decks.json", plain_scenario())
    result = cli(*command.split())
    assert result.exit_code == 2
    assert error in result.output
