"""generate, coverage, export and shrink, for games that have no tester of their own and for no game."""

import json
import sys
from pathlib import Path

import pytest

from gamebatch.documents.document import from_value
from gamebatch.games.gwentstone.actions import COMMANDS
from gamebatch.games.gwentstone.actions.arguments import PlayerIndex
from gamebatch.games.gwentstone.actions.queries import PublicQuery
from gamebatch.games.gwentstone.cards import rulesets
from gamebatch.games.gwentstone.game import GAME
from gamebatch.kit import Options
from gamebatch.kit.cuts import drop_items
from gamebatch.kit.goals import Goal
from gamebatch.replay import rules
from gamebatch.replay.loading import read_settled
from gamebatch.replay.loop import trace
from gamebatch.tools.conformance import generator
from gamebatch.tools.conformance.blame import steps_to
from tests.support import ROOT, minion, plain_scenario, process, read, write

GAMES = ROOT / "tests" / "games"
TIC_TAC_TOE, BIDDING, COUNTER = (GAMES / f"{name}.py" for name in ("tic_tac_toe", "bidding", "counter"))
STARTER = ROOT / "gamebatch" / "starter" / "new_game" / "game.py"


def engine(name, source):
    """A command for a script that turns `given` into `output`."""
    write(name, f"import json, sys\ngiven = json.load(sys.stdin)\n{source}\nprint(json.dumps(output))\n")
    return f'"{sys.executable}" -S {name}'


def outputs():
    return [entry for path in sorted(Path("ref").iterdir()) for entry in read(path)]


def marks(*squares):
    return [{"command": "mark", "square": square} for square in squares]


@pytest.mark.parametrize(
    ("game", "messages"),
    [
        (TIC_TAC_TOE, {"That square is taken.", "The game ended in a draw.", "Player 2 won."}),
        (STARTER, {"The hand has no such card.", "That card would take the heat past 10.", "Player 2 won."}),
        (BIDDING, {"Give one bid for each player.", "A player cannot pay that bid.", "Player 4 won."}),
        (BIDDING, {"There is no such player."}),
    ],
)
def test_a_suite_reaches_every_refusal_and_ending(cli, game, messages):
    assert cli("generate", "--out", ".", "--rules", game, "--files", 15).exit_code == 0
    said = {entry.get("error") or entry.get("gameEnded") for entry in outputs()}
    assert messages | {"The game is over.", "Player 1 won."} <= said
    assert cli("check", "--rules", game, "--strict").exit_code == 0
    report = json.loads(cli("coverage", "--rules", game, "--json").stdout)
    assert report["reached"] == report["total"]


def test_each_move_is_followed_by_the_query_that_shows_it(cli):
    cli("generate", "--out", ".", "--rules", TIC_TAC_TOE, "--files", 1, "--games", 1)
    filled = [9 - entry["output"].count(0) for entry in outputs() if "output" in entry]
    assert max(filled) >= 5
    assert set(filled) == set(range(max(filled) + 1))


def test_the_same_seed_gives_the_same_bytes_in_another_process(cli):
    def suite(folder, seed):
        process("generate", "--out", folder, "--rules", BIDDING, "--files", 2, "--seed", seed)
        return [path.read_bytes() for path in sorted(Path(folder, "input").iterdir())]

    assert suite("a", 1) == suite("b", 1) != suite("c", 2)
    assert Path("a/input/sealed-bids_1_000.json").exists()


def test_only_a_built_in_game_is_named_in_the_files(monkeypatch):
    game = rules.find_game(str(TIC_TAC_TOE))
    assert list(next(generator.Generator(game, 0).files(1, 1))) == ["games"]
    monkeypatch.setattr(generator, "built_in_names", lambda: ["gwentstone", "noughts"])
    monkeypatch.setattr(generator, "reference_to", lambda game: "noughts")
    assert next(generator.Generator(game, 0).files(1, 1))["rules"] == "noughts"


def test_generate_follows_the_settings_of_the_suite(cli):
    write("gamebatch.toml", 'edition = "classic"\n')
    cli("generate", "--out", ".", "--files", 1, "--games", 1)
    assert [path.name for path in Path("input").iterdir()] == ["classic_0_000.json"]


def test_coverage_names_what_is_missed(cli):
    write("input/a.json", {"games": [{"actions": marks(0, 3, 1, 4, 2)}]})
    squares = [f"mark square={square}" for square in range(9)]
    assert json.loads(cli("coverage", "--rules", TIC_TAC_TOE, "--json").stdout)["groups"] == {
        "refusals": {"reached": [], "missed": ["1.1"]},
        "commands": {"reached": ["mark"], "missed": ["getGrid"]},
        "endings": {
            "reached": ["player 1 wins"],
            "missed": ["player 2 wins", "a move after the end", "a draw"],
        },
        "arguments": {"reached": squares[:5], "missed": squares[5:]},
        "refused values": {"reached": [], "missed": [f"1.1 for {square}" for square in squares]},
    }
    assert "7 of 25 goals reached by 1 file" in cli("coverage", "--rules", TIC_TAC_TOE).stdout


def test_a_missing_part_is_named_and_nothing_is_written(cli):
    write("unsound.py", BIDDING.read_text().replace("range(players)", "range(1)"))
    for game, part in ((COUNTER, "State.outcome"), ("unsound.py", "Game.random_setup")):
        result = cli("generate", "--out", "suite", "--rules", game)
        assert result.exit_code == 2
        assert part in result.stderr
        assert not Path("suite").exists()


def test_export_leaves_out_expectations(cli):
    actions = [{"command": "Mark", "square": "4", "expect": {"ok": True}}]
    write("a.json", {"reference": False, "games": [{"actions": actions}]})
    assert json.loads(cli("export", "a.json", "--rules", TIC_TAC_TOE).stdout) == {
        "games": [{"actions": marks(4)}]
    }


# It does not see the diagonal from square 2 to square 6.
BLIND = """
output = []
for game in given["games"]:
    squares, turn, over = [0] * 9, 1, False
    for action in game["actions"]:
        if action["command"] == "getGrid":
            output.append(action | {"output": list(squares)})
        elif over or squares[action["square"]]:
            output.append(action | {"error": "The game is over." if over else "That square is taken."})
        else:
            squares[action["square"]] = turn
            lines = "012 345 678 036 147 258 048".split()
            won = any(all(squares[int(square)] == turn for square in line) for line in lines)
            if over := won or all(squares):
                output.append({"gameEnded": f"Player {turn} won." if won else "The game ended in a draw."})
            turn = 2 if turn == 1 else 1
"""


def test_a_fault_shrinks_to_the_fewest_moves_that_win(cli):
    asked = [action for mark in marks(2, 0, 0, 8, 1, 4, 5, 6, 3) for action in (mark, {"command": "getGrid"})]
    write("a.json", {"games": [{"actions": marks(0, 3, 1, 4, 2)}, {"actions": asked}, {"actions": marks(1)}]})
    result = cli(
        "shrink", "a.json", "--rules", TIC_TAC_TOE, "--engine", engine("e.py", BLIND), "-o", "s.json"
    )
    assert "1 game, 5 commands" in result.stdout
    assert read("s.json")["games"][0]["actions"][::2] == marks(2, 4, 6)


def test_a_wrong_answer_is_blamed_on_the_last_move_that_was_carried_out():
    ask = {"command": "getPurse", "player": 1}
    actions = [ask, {"command": "bid", "bids": [2, 1]}, {"command": "beg", "player": 3}, ask]
    document = from_value("a.json", {"games": [{"startGame": {"purses": [5, 5]}, "actions": actions}]})
    scenario = read_settled(document, Options(rules=str(BIDDING)))
    tester, steps = scenario.rules.tester(), list(trace(scenario))
    assert tester.blame(scenario, steps, ask | {"output": 5})[:3] == ("bid", "1", 1)
    assert tester.blame(scenario, steps, None)[:3] == ("getPurse", "", 3)
    assert tester.blame(scenario, steps[:-1], None)[:3] == ("beg", "2.1", 2)


def test_items_are_dropped_at_any_depth():
    value = {"a": [[1, 2, {"b": [3, 4, 5]}], [6]], "c": {"d": [7, 8]}, "e": 9}
    small = drop_items(value, lambda candidate: "4" in str(candidate) and "8" in str(candidate))
    assert small == {"a": [[{"b": [4]}]], "c": {"d": [8]}, "e": 9}


TRUSTED = """
assert given["users"]
output = {"paid": sum(sum(user["bills"]) for user in given["users"]) / 3, "users": len(given["users"]) > 0}
"""
BANK = {"users": [{"bills": [1, 2]}, {"bills": [3, -4, 5]}, {"bills": []}], "rates": [1, 2]}


def shrink_bank(cli, mine, *flags, trusted=TRUSTED):
    engines = ("--engine", engine("mine.py", mine), "--against", engine("trusted.py", trusted))
    return cli("shrink", write("input/a.json", BANK), *engines, "-o", "small.json", *flags)


def test_two_engines_shrink_with_no_game(cli):
    result = shrink_bank(
        cli, TRUSTED.replace('sum(user["bills"])', 'sum(map(abs, user["bills"]))'), "--rules", "none"
    )
    assert read("small.json") == {"users": [{"bills": [-4]}], "rates": []}
    assert "wrote small.json: 2 list items" in result.stdout


def test_a_cut_that_the_trusted_engine_fails_on_does_not_count(cli):
    shrink_bank(cli, "sys.exit(1)", "--rules", "none")
    assert read("small.json") == {"users": [{"bills": []}], "rates": []}


def test_decimals_come_from_the_settings_and_the_flag_overrides_them(cli):
    write("gamebatch.toml", 'rules = "none"\ndecimals = 2\n')
    rounding = TRUSTED + 'output["paid"] = round(output["paid"], 3)'
    assert "the two engines agree" in shrink_bank(cli, rounding).stderr
    assert shrink_bank(cli, rounding, "--decimals", 5).exit_code == 0


def test_what_is_wrong_with_against_is_said(cli):
    assert "the trusted engine" in shrink_bank(cli, TRUSTED, "--rules", "none", trusted="1 / 0").stderr
    shrink = ("shrink", "input/a.json", "--rules", "none", "--engine", "mine", "-o", "small.json")
    assert "--against CMD" in cli(*shrink).stderr
    assert "--against: error: cannot start" in cli(*shrink, "--against", "no-such-program").stderr
    assert not Path("small.json").exists()


def test_a_cut_that_the_game_rejects_does_not_count(cli):
    write("a.json", {"games": [{"startGame": {"purses": [1, 2, 7, 4]}, "actions": []}]})
    mine = engine("mine.py", "output = [7] if '7' in str(given) else []")
    trusted = engine("trusted.py", "output = []")
    cli("shrink", "a.json", "--rules", BIDDING, "--engine", mine, "--against", trusted, "-o", "small.json")
    purses = read("small.json")["games"][0]["startGame"]["purses"]
    assert len(purses) == 2
    assert 7 in purses


class GetHandSize(PublicQuery):
    """Show how many cards a player holds."""

    command = "getHandSize"
    rule = "6.11"
    is_plain = True
    player: PlayerIndex

    def answer(self, state):
        return len(state.player(self.player).hand)


def test_a_new_query_of_gwentstone_needs_only_its_class(monkeypatch, request):
    # This is what writing the class in queries.py does.
    monkeypatch.setitem(COMMANDS, GetHandSize.command, GetHandSize)
    rulesets._assemble.cache_clear()
    request.addfinalizer(rulesets._assemble.cache_clear)
    suite = generator.Generator(GAME.with_options(Options()), 0)
    assert "getHandSize" in str(list(suite.files(3, 2)))
    assert Goal("queries", "getHandSize") in set(suite.goals) - set(suite.missed())

    ask = {"command": "getHandSize", "playerIdx": 1}
    written = plain_scenario(
        ask, {"command": "placeCard", "handIdx": 0}, "endPlayerTurn", ask, deck=[minion(mana=0)]
    )
    scenario = read_settled(from_value("a.json", written), Options())
    tester = scenario.rules.tester()
    assert tester.export(scenario)["games"][0]["actions"][0] == ask
    assert tester.blame(scenario, steps_to(scenario, 0, 3), ask | {"output": 1})[:3] == (
        "placeCard",
        "5.1",
        1,
    )
