"""Every tool over every game. One that cannot serve a game must name the part that is missing."""

import json
from random import Random

import pytest

from gamebatch import ScenarioError
from gamebatch.env import env
from gamebatch.replay.rules import built_in_names, find_game
from tests.games.examples import BONFIRE, FLOES, HARBOUR, TIC_TAC_TOE
from tests.learning.episodes import play_out
from tests.server.hosting import Server
from tests.server.matches.playing import FAST, OPEN_TABS, Tab
from tests.support import invoke, write

GAMES = {name: name for name in built_in_names()} | {
    "harbour": HARBOUR,
    "floes": FLOES,
    "bonfire": BONFIRE,
    "tic-tac-toe": TIC_TAC_TOE,
}
COMMANDS = {
    "run": "run start.json",
    "explain": "explain start.json",
    "view": "view start.json -o page.html",
    "view for a player": "view start.json --player 1 -o page.html",
    "view for a spectator": "view start.json --player 0 -o page.html",
    "rules": "rules",
    "cards": "cards",
    "invariants": "invariants --games 1",
    "generate": "generate --out suite --files 1 --games 1",
    "tournament": "tournament random random --games 2 --jobs 1 --out cup",
    "balance": "balance --games 2 --jobs 1 --players 2 --out report",
    "solve": "solve start.json --budget 50",
    "play": "play --against random",
    "shared screen": "play --shared",
}
AT_ONCE = "one player to move at a time"
MISSING = {
    **{("boats", tool): AT_ONCE for tool in ("solve", "shared screen", "serve", "env")},
    **{(game, "cards"): "cards" for game in ("boats", "floes", "tic-tac-toe")},
}


def serve(rules, folder):
    if rules == "boats":
        return invoke("serve", "--rules", rules, "--no-open", "--data", folder).stderr
    server = Server(folder, "--rules", rules, **FAST)
    try:
        with OPEN_TABS:
            visitor = server.visitor()
            seats = [{"bot": "random", "deck": "starter-1"}] * 2
            tab = Tab(visitor, visitor.post("/api/games", {"seats": seats}).json["id"])
            assert tab.at(3)["frame"]["viewer"] == 0
            assert [visitor.get(path).status for path in ("/", "/record", f"/games/{tab.game}")] == [200] * 3
    finally:
        server.kill()
    assert "warning" not in server.log.read_text()
    return ""


def learn(rules):
    try:
        assert play_out(env(rules=rules)) > 2
    except ScenarioError as error:
        return str(error)
    return ""


@pytest.mark.parametrize("tool", [*COMMANDS, "serve", "env"])
@pytest.mark.parametrize("game", GAMES)
def test_a_tool_serves_a_game_or_names_the_missing_part(game, tool, tmp_path):
    rules = str(GAMES[game])
    if tool in COMMANDS:
        write("start.json", json.dumps(find_game(rules).contest().deal(Random(0)).scenario([])))
        result = invoke(*COMMANDS[tool].split(), "--rules", rules, stdin="")
        error = result.stderr if result.exit_code else ""
        assert result.exit_code == (2 if error else 0)
    else:
        error = serve(rules, tmp_path) if tool == "serve" else learn(rules)
    if (game, tool) in MISSING:
        assert f"this needs a game with {MISSING[game, tool]};" in error
    else:
        assert error == ""
