import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from tests.arena.test_other_games import cluster  # noqa: F401
from tests.support import ROOT, read, require, write

ORDERS = "{speed: 2, rudder: -1, fireSector: 3}"
SHAPES = {
    "worker or node": f"""function think() {{ return {ORDERS}; }}
        if (typeof importScripts === 'function') {{ importScripts('port.js'); self.port(think); }}
        else {{ require('./port').port(think); }}""",
    "typescript": f""""use strict";
        Object.defineProperty(exports, "__esModule", {{ value: true }});
        const port_1 = require("./port");
        (0, port_1.port)(() => ({ORDERS}));""",
    "webpack": f"""!function(e){{var t={{}};function r(n){{if(t[n])return t[n].exports;
        var o=t[n]={{exports:{{}}}};return e[n].call(o.exports,o,o.exports,r),o.exports}}r(0)}}
        ([function(e,t,r){{r(1).port(()=>({ORDERS}))}},function(e,t){{e.exports=require("./port")}}]);""",
    "globals": f"""self.a = {ORDERS}; global.b = a; undeclared = b;
        require('./port').port(() => undeclared);""",
    "byte order mark": f"\ufeffconst {{ port }} = require(`./port.js`);\r\nport(() => ({ORDERS}));\r\n",
    "chatter": f"""console.log('loading'); let id = 1;
        require('./port').port((view) => {{
          console.log(JSON.stringify({{id: ++id, move: {{speed: 6}}}}), view); return {ORDERS}; }});""",
    "changes its view": f"""require('./port').port((view) => {{
        view.targets.pop().health = 0; view.ownShip.health--; return {ORDERS}; }});""",
    "extends Array": f"""Array.prototype.first = function () {{ return this[0]; }};
        require('./port').port((view) => view.targets.first() && {ORDERS});""",
}
DICE = "require('./port').port(() => ({speed: Math.random() * 6, rudder: 1, fireSector: Math.random() * 12}))"


@pytest.fixture
def node():
    require(shutil.which("node"), "Node.js is not installed")


@pytest.fixture
def play(cli):
    """Holds a tournament, and returns its records. A flag that is given again overrides the one here."""

    def play(*arguments, out="cup"):
        usual = ("--rules", "boats", "--games", 2, "--jobs", 1, "--move-time", 5000, "--out", out)
        result = cli("tournament", "--seed", 0, *usual, *arguments)
        assert result.exit_code == 0, result.output
        return list(map(json.loads, Path(out, "results.jsonl").read_bytes().splitlines()))

    return play


def orders(game=0, out="cup"):
    """The first bot's speed, rudder and fire sector in each turn. It changes seats after every game."""
    actions = read(sorted(Path(out, "input").iterdir())[game])["games"][0]["actions"]
    given = [action["ships"][game % 2] for action in actions if "ships" in action]
    return [tuple(each.get(key, 0) for key in ("speed", "rudder", "fireSector")) for each in given]


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def port_bot(body):
    return write("bot.js", f"let turn = 0;\nrequire('./port').port((view) => {{ turn++; {body} }});")


def test_hunter_beats_random_from_both_seats(play):
    records = play("hunter", "random", "--games", 60, "--seed", 1, "--no-save")
    wins = [record["winningSeat"] for record in records if record["winner"] == "hunter"]
    assert wins.count(1) >= 27
    assert wins.count(2) >= 27


@pytest.mark.parametrize("shape", SHAPES)
def test_an_original_bot_runs_unchanged(play, node, shape):
    write("package.json", {"type": "module"})
    records = play(write("bot.js", SHAPES[shape]), "idle")
    assert [record["faults"] for record in records] == [[], []]
    assert records[0]["health"][0] == 50
    assert set(orders(0) + orders(1)) == {(2, -1, 3)}


def test_odd_answers_are_rounded_and_clamped(play, node):
    answers = {
        "undefined": (0, 0, 0),
        "null": (0, 0, 0),
        "'ahead'": (0, 0, 0),
        "{speed: '4', rudder: 'left', fireSector: NaN}": (4, 0, 0),
        "{speed: Infinity, rudder: -Infinity, fireSector: 99}": (6, -3, 12),
        "{speed: 2.5, rudder: -1.5, fireSector: -1}": (3, -1, 0),
        "{rudder: 1, view}": (0, 1, 0),
    }
    records = play(port_bot(f"return [{', '.join(answers)}][turn - 1];"), "idle")
    assert orders()[: len(answers)] == list(answers.values())
    assert records[0]["faults"] == []


def test_a_throw_stops_the_ship_for_a_turn_and_never_forfeits(play, node):
    record, _ = play(port_bot(f"if (turn % 2 == 0) throw new Error('leak'); return {ORDERS};"), "idle")
    assert orders() == [(2, -1, 3), (0, 0, 0)] * 100
    assert {(fault["cause"], fault["penalty"]) for fault in record["faults"]} == {("illegal", "turn")}
    page = Path("cup/index.html").read_text("utf-8")
    assert "Error: leak" in page
    assert "Illegal answers never forfeit" in page


def test_variables_last_for_one_game(play, node):
    counts = "globalThis.a = (globalThis.a || 0) + 1; Math.b = (Math.b || 0) + 1;"
    play(port_bot(counts + "return {speed: turn, rudder: a, fireSector: Math.b};"), "idle")
    assert orders(0)[:2] == orders(1)[:2] == [(1, 1, 1), (2, 2, 2)]


def test_random_numbers_follow_the_seed_whatever_the_jobs(play, node):
    bots = (write("dice.js", DICE), "idle", "--games", 4)
    play(*bots)
    play(*bots, "--jobs", 2, out="two")
    assert contents("two") == contents("cup")
    assert orders(0)[:20] != orders(2)[:20]


def test_a_late_answer_keeps_the_course_and_holds_fire(play, node):
    slow = "if (turn == 2) { const end = Date.now() + 700; while (Date.now() < end); return {speed: 6}; }"
    record, _ = play(port_bot(f"{slow} return {ORDERS};"), "idle", "--move-time", 500)
    assert orders()[:3] == [(2, -1, 3), (2, -1, 0), (2, -1, 3)]
    assert [(fault["cause"], fault["step"]) for fault in record["faults"]] == [("late", 1)]


def test_a_bot_that_hangs_forfeits_after_ten_turns(play, node):
    for record in play(port_bot("for (;;);"), "idle", "--move-time", 10):
        assert record["end"] == "forfeit"
        assert [fault["penalty"] for fault in record["faults"]] == ["turn"] * 9 + ["game"]
    assert "10 late answers in a row lose the game" in Path("cup/index.html").read_text("utf-8")


def test_loading_is_not_charged_to_a_move(play, node):
    write("slow.js", f"const end = Date.now() + 700; while (Date.now() < end);\n{DICE}")
    assert [record["faults"] for record in play("slow.js", "idle", "--move-time", 500)] == [[], []]


def test_a_bot_that_cannot_load_forfeits(play, node):
    record, _ = play(write("bot.js", "require('./port').port(missing);"), "idle")
    assert record["winner"] == "idle"
    assert record["faults"][0]["cause"] == "no-start"
    assert "missing is not defined" in record["faults"][0]["detail"]


def test_a_tournament_resumes(play, node):
    bots = (write("dice.js", DICE), "hunter", "--games", 4)
    play(*bots)
    whole = contents("cup")
    write("cup/results.jsonl", whole[Path("results.jsonl")].splitlines(keepends=True)[0] + b'{"form')
    play(*bots)
    assert contents("cup") == whole


def test_a_cluster_plays_the_same_games(play, node, cluster):  # noqa: F811
    bots = (write("dice.js", DICE), "hunter")
    play(*bots)
    play(*bots, "--scheduler", cluster, out="far")
    assert contents("far") == contents("cup")


def test_a_protocol_bot_gets_a_view_and_no_moves(play):
    source = """import json, sys
for request in map(json.loads, sys.stdin):
    if request["type"] == "move":
        assert request["moves"] is None
        assert list(request["view"]) == ["tick", "ownShip", "targets"]
    if "id" in request:
        print(json.dumps({"id": request["id"], "move": {"speed": 1.4, "rudder": 9}}), flush=True)
"""
    records = play(f'"{sys.executable}" {write("plain.py", source)}', "idle")
    assert [record["faults"] for record in records] == [[], []]
    assert set(orders()) == {(1, 3, 0)}


def test_missing_node_is_named(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = cli("tournament", write("dice.js", DICE), "idle", "--rules", "boats", "--out", "cup")
    assert result.exit_code == 2
    assert "dice.js: error: this bot needs Node.js" in result.output


def test_the_workflow_in_the_docs_publishes_a_leaderboard(cli, node):
    page = (ROOT / "docs" / "boats-contests.md").read_text("utf-8")
    for file, body in re.findall(r"^```\w+ file=(\S+)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL):
        write(file, body)
    workflow = yaml.safe_load(Path(".github/workflows/contest.yml").read_bytes())
    *_, tournament, upload = workflow["jobs"]["play"]["steps"]
    assert cli(*shlex.split(tournament["run"])[1:], "--move-time", 5000).exit_code == 0
    site = Path(upload["with"]["path"])
    assert "zigzag" in (site / "index.html").read_text("utf-8")
    records = map(json.loads, (site / "results.jsonl").read_bytes().splitlines())
    assert [record["faults"] for record in records] == [[]] * 18
