"""The files of a new suite."""

import os
from importlib.resources import files
from random import Random

from gamebatch.documents.document import indented
from gamebatch.documents.text import fold
from gamebatch.kit.options import Options
from gamebatch.replay.deserializer import scenario_schema
from gamebatch.replay.rules import DEFAULT_RULES, NO_RULES, built_in_names, find_game
from gamebatch.tools.golden.references import reference_for

_STARTER = files("gamebatch.starter")
NEW_GAME = _STARTER / "new_game" / "game.py"


def starter_files(rules: str | None, new_game: bool) -> list[dict[str, bytes]]:
    """Groups of files that only make sense together, by their paths in the suite."""
    name = fold(rules or DEFAULT_RULES)
    if name == NO_RULES:
        return [_settings(name)]
    # A game.py that was kept may be another game by now, so the references come from the starter's own.
    options = Options(rules=str(NEW_GAME) if new_game else rules)
    groups = [_case(case, content, options) for case, content in _scenarios(name, new_game, options).items()]
    if name != DEFAULT_RULES and name in built_in_names():
        groups.append(_settings(name))
    return [*groups, {"scenario.schema.json": indented(scenario_schema(find_game(options.rules), Options()))}]


def rules_flags(rules: str | None, folder: str) -> list[str]:
    """The flags that `check` needs in the suite's folder. gamebatch.toml never names a game that is code."""
    if rules is None or fold(rules) in (*built_in_names(), NO_RULES):
        return []
    return [
        "--rules",
        os.path.relpath(rules, folder).replace(os.sep, "/") if os.path.isfile(rules) else rules,
    ]


def _settings(rules: str) -> dict[str, bytes]:
    return {"gamebatch.toml": f'rules = "{rules}"\n'.encode()}


def _scenarios(rules: str, new_game: bool, options: Options) -> dict[str, bytes]:
    if new_game or rules == DEFAULT_RULES:
        folder = _STARTER / "new_game" / "scenarios" if new_game else _STARTER / "scenarios"
        return {file.name: file.read_bytes() for file in sorted(folder.iterdir(), key=lambda file: file.name)}
    game = find_game(options.rules)
    setup = game.random_setup(Random(0), game.player_counts[0])
    return {
        "first.json": indented(
            {"$schema": "../scenario.schema.json", "games": [{"startGame": setup, "actions": []}]}
        )
    }


def _case(name: str, content: bytes, options: Options) -> dict[str, bytes]:
    if b'"reference": false' in content:
        return {f"input/{name}": content}
    return {f"input/{name}": content, f"ref/ref_{name}": reference_for(name, content, options)}
