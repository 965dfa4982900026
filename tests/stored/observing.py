"""What a user can see of gamebatch. make.py records it from a release, and tests/release compares it today.

A `run` is a function that takes a command line's words, and returns its exit code and standard output.
"""

import gzip
import inspect
import json
import re
import shutil
import sys
from importlib import import_module
from pathlib import Path
from xml.etree import ElementTree

import gamebatch

RELEASES = ("ee13aa4", "e9e179a")
INPUTS = Path(__file__).parent / "inputs"
PYTHON = f'"{sys.executable}"'
# No answer may be late on a busy machine.
PATIENT = ["--move-time", "60000", "--start-time", "120", "--jobs", "1"]


def load(name, release="ee13aa4"):
    """One of the files that a release made."""
    return json.loads(gzip.decompress((INPUTS.parent / release / f"{name}.json.gz").read_bytes()))


def write_files(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())


def read_files(folder):
    paths = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {path.as_posix(): path.read_bytes().decode() for path in paths}


def copy_inputs():
    shutil.copytree(INPUTS, ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))


def without_bookkeeping(view):
    """A view, less the parts that a newer format may write in another way."""
    return {key: value for key, value in view.items() if key not in ("formatVersion", "resolving")}


def position(state):
    return {
        "currentPlayer": state.current_player,
        "round": state.round,
        "isOver": state.is_over,
        "winner": state.winner,
        "views": [without_bookkeeping(gamebatch.player_view(state, player)) for player in (1, 2)],
    }


def play(state, moves):
    """How a game goes on from `state`: each move's alternatives and events, and where they lead."""
    steps = []
    for move in moves:
        legal = [action.to_json() for action in gamebatch.legal_actions(state)]
        result = gamebatch.apply(state, move)
        steps.append({"legal": legal, "ok": result.ok, "events": result.events})
        state = result.state
    return {"moves": moves, "steps": steps, "end": position(state)}


def public_names(modules=("gamebatch", "gamebatch.plugin")):
    """Each public name, and each public member of a class, with its parameters if it is a function."""
    found = {}
    for module in map(import_module, modules):
        for name in module.__all__:
            value = getattr(module, name)
            found[f"{module.__name__}.{name}"] = _parameters(value)
            if inspect.isclass(value):
                for member in dir(value):
                    if not member.startswith("_") and not _is_built_in(value, member):
                        found[f"{module.__name__}.{name}.{member}"] = _parameters(getattr(value, member))
    return found


def _is_built_in(cls, member):
    return any(hasattr(base, member) for base in cls.__mro__ if base.__module__ == "builtins")


def _parameters(value):
    if not (inspect.isroutine(value) and callable(value)):
        return None
    return [
        {
            "name": parameter.name,
            "kind": parameter.kind.name,
            "default": None if parameter.default is parameter.empty else repr(parameter.default),
        }
        for parameter in inspect.signature(value).parameters.values()
    ]


def flags(run, *command):
    """Each flag that --help lists, and whether it takes a value."""
    options = run(*command, "--help")[1].partition("\nOptions:")[2]
    listed = re.findall(r"^  (-[\w-]+(?:, -[\w-]+)*)( \S)?", options, re.MULTILINE)
    return {flag: bool(value) for spellings, value in listed for flag in spellings.split(", ")}


def prepare_calls():
    """Write the files that the recorded calls read into the current folder."""

    def scenario(*actions):
        decks = {"decks": [[{"name": "Berserker", "mana": 1, "count": 6}, "Warden", "Miraj"]]}
        start = {"playerOneHero": "Empress Thorina", "playerTwoHero": "King Mudface", "shuffleSeed": 1}
        games = [{"startGame": start, "actions": list(actions)}]
        return {"playerOneDecks": decks, "playerTwoDecks": decks, "games": games}

    turn = {"command": "getPlayerTurn"}
    copy_inputs()
    write_files(
        {
            "good/input/a.json": scenario(turn),
            "good/ref/ref_a.json": [turn | {"output": 1}],
            "good/result/out_a.json": [turn | {"output": 1}],
            "wrong/input/a.json": scenario(turn),
            "wrong/ref/ref_a.json": [turn | {"output": 2}],
            "new/input/a.json": scenario(turn),
            "broken/input/a.json": "{",
            "broken/ref/ref_a.json": [],
            "refused.json": scenario({"command": "useHeroAbility", "affectedRow": 0}),
            "unmet.json": scenario(turn | {"expect": {"output": 2}}),
            "doubtful.json": scenario(turn) | {"surprise": 1},
            "empty_engine.py": "print('[]')",
            "crasher.py": "def choose(view, moves):\n    raise RuntimeError('no idea')\n",
        }
    )


def call(run, words, reports):
    """A command's exit code, and the keys of its reports: files, or "-" for standard output."""
    code, output = run(*(word.replace("PYTHON", PYTHON) for word in words))
    keys = {}
    for name in reports:
        text = output if name == "-" else Path(name).read_text(encoding="utf-8")
        keys[name] = sorted(set(_report_keys(name, text)))
    return {"exitCode": code, "keys": keys}


def _report_keys(name, text):
    if name.endswith(".xml"):
        return [f"{node.tag}.{key}" for node in ElementTree.fromstring(text).iter() for key in node.attrib]
    if name.endswith(".jsonl"):
        return _keys([json.loads(line) for line in text.splitlines()], "")
    return [] if name.endswith(".html") else _keys(json.loads(text), "")


def _keys(value, path):
    if isinstance(value, dict):
        for key, member in value.items():
            yield f"{path}.{key}"
            yield from _keys(member, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from _keys(item, f"{path}[]")


def protocol_messages(run, *flags):
    """What a program is sent in two short games."""
    copy_inputs()
    scribe = f"scribe={PYTHON} scribe.py log.jsonl"
    run("tournament", scribe, "random", "--games", "2", "--rounds", "3", "--out", "talk", *PATIENT, *flags)
    messages = [json.loads(line) for line in Path("log.jsonl").read_text(encoding="utf-8").splitlines()]
    # The last "end" has no reply, so the program may be stopped before it has written it down.
    while messages[-1]["type"] == "end":
        messages.pop()
    for message in messages:
        if "view" in message:
            message["view"] = without_bookkeeping(message["view"])
    return messages
