"""The suites that make.py stores from release e9e179a: each kind of settings file, with its references."""

import json
from pathlib import Path

from observing import INPUTS, read_files, write_files

END = {"command": "endPlayerTurn"}
TEACHERS_SETTINGS = """\
formatVersion = 1
rules = "gwentstone"
edition = "classic"
packs = ["expansion", "packs/short.json"]
input = "{name}_in.json"
ref = "{name}_ref.json"
result = "{name}_out.json"
exclude = ["target"]
hidden = ["secret_*"]

[points]
"secret_*" = 2.5
"*" = 1
"""


def sparks(seeds, **header):
    """Stray Spark picks one of three targets in each game."""
    start = {"playerOneHero": "Lord Royce", "playerTwoHero": "King Mudface"}
    start["setup"] = {"table": [["Sentinel"] * 3, [], [], ["Stray Spark"]]}
    actions = [END, END, {"command": "getCardsOnTable"}, {"command": "getPlayerHero", "playerIdx": 1}]
    games = [{"startGame": start | {"shuffleSeed": seed}, "actions": actions} for seed in seeds]
    return header | {"games": games}


def suites(succeed):
    """For each, its files, the flags that `check` needs, and what `check --json` said."""
    write_files(
        {
            "teacher/gamebatch.toml": TEACHERS_SETTINGS,
            "teacher/packs/short.json": {"formatVersion": 1, "name": "short", "settings": {"heroHealth": 9}},
            "teacher/input/open_in.json": sparks(range(4), formatVersion=2),
            "teacher/input/secret_a_in.json": sparks(range(4), formatVersion=1),
            "unversioned/gamebatch.toml": 'formatVersion = 1\npacks = ["expansion"]\n',
            "unversioned/input/old.json": sparks(range(4)),
            "unversioned/input/new.json": sparks(range(4), formatVersion=2),
            "bank/gamebatch.toml": 'rules = "none"\ndecimals = 2\n',
            "bank/input/a.json": {"commands": []},
            "bank/ref/ref_a.json": [{"balance": 2.675}],
            "bank/out/out_a.json": [{"balance": 2.68}],
        }
    )
    for folder in ("teacher", "unversioned"):
        succeed("check", folder, "--update")
    small = ["--files", "2", "--games", "2"]
    succeed("generate", "--out", "generated", "--pack", "arcana", "--pack", "expansion", *small)
    succeed("generate", "--out", "graded", "--graded", "--only", "start,turns")
    succeed("generate", "--out", "boats", "--rules", "boats", *small)
    Path("probes.pack.json").write_bytes((INPUTS / "probes.pack.json").read_bytes())
    succeed("generate", "--out", "own-pack", "--pack", "expansion", "--pack", "probes.pack.json", *small)
    succeed("export", "generated", "--out", "exported")
    succeed("init", "starter")
    found = {}
    for folder in sorted(path.name for path in Path().iterdir() if path.is_dir()):
        flags = ["--results", "bank/out"] if folder == "bank" else []
        report = json.loads(succeed("check", folder, "--json", *flags))
        files = {name: text for name, text in read_files(folder).items() if "schema" not in name}
        found[folder] = {"files": files, "flags": flags, "report": report}
    return found


def grades(succeed):
    """A suite of two tests, and a graded class: one student is right, one half right and one crashes."""
    files = {
        "suite/gamebatch.toml": 'rules = "none"\nhidden = ["b"]\n[points]\na = 3\nb = 2\n',
        "suite/input/a.json": [1, 2],
        "suite/ref/ref_a.json": [3],
        "suite/input/b.json": [2, 2],
        "suite/ref/ref_b.json": [4],
        "class/Ana/main.py": "print([sum(eval(input()))])",
        "class/Bogdan/main.py": "print([4])",
        "class/Ștefan/main.py": "raise ValueError('no idea')",
    }
    write_files(files)
    succeed("grade", "suite", "class", "--engine", "python3 main.py", "--out", "grades")
    return {"inputs": files, "grades": read_files("grades")}
