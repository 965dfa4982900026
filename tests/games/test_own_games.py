"""Finding a user's game, reading its files, and reporting its faults."""

import json
import os
import pickle
from pathlib import Path

import pytest

import gamebatch
from gamebatch import kit
from tests.support import ROOT, plain_scenario, process, read, write

COUNTER = ROOT / "tests" / "games" / "counter.py"
TIC_TAC_TOE = ROOT / "tests" / "games" / "tic_tac_toe.py"


def scenario(*actions, **start):
    return {"games": [{"startGame": start, "actions": list(actions)}]}


def marks(*squares):
    return [{"command": "mark", "square": square} for square in squares]


def line_of(path, text):
    return next(n for n, line in enumerate(Path(path).read_text("utf-8").split("\n"), 1) if text in line)


def test_the_new_game_is_short_and_its_suite_passes(cli):
    assert cli("init", "mine", "--new-game").exit_code == 0
    assert len(Path("mine/game.py").read_text("utf-8").splitlines()) <= 80
    assert cli("check", "mine", "--rules", "mine/game.py", "--strict").stdout == "2 passed, 0 failed\n"
    assert "--rules game.py" in Path("mine/.github/workflows/gamebatch.yml").read_text("utf-8")


def test_a_game_is_played_to_its_end_and_an_answer_is_not_changed_by_later_moves():
    grid = {"command": "getGrid"}
    output = gamebatch.run(scenario(grid, *marks(0, 0, 3, 1, 4, 2, 5), first=2), rules=TIC_TAC_TOE)
    assert output == [
        {"command": "getGrid", "output": [0] * 9},
        {"command": "mark", "square": 0, "error": "That square is taken."},
        {"gameEnded": "Player 2 won."},
        {"command": "mark", "square": 5, "error": "The game is over."},
    ]


def test_the_api_plays_any_game():
    state = gamebatch.create_game(scenario(), rules=TIC_TAC_TOE)
    state.step({"command": "mark", "square": 4})
    assert state.current_player == 2
    assert len(gamebatch.legal_actions(state)) == 8
    assert gamebatch.apply(state, marks(4)[0]).refusal.rule == "1.1"
    with pytest.raises(gamebatch.ScenarioError, match=r"needs a game with a view; define Game\.view"):
        gamebatch.player_view(state, 1)
    with pytest.raises(gamebatch.ScenarioError, match="needs a game with saved states"):
        pickle.dumps(state)


def test_errors_in_its_files_have_places_and_suggestions(cli):
    actions = [
        {"command": "mrak"},
        {"command": "mark", "square": 9},
        marks(0)[0] | {"expect": {"rule": "1.2"}},
    ]
    result = cli("validate", write("s.json", scenario(*actions, frist=1)), "--rules", TIC_TAC_TOE)
    assert result.stdout == "1 file: 3 errors, 1 warning\n"
    for message in (
        'did you mean "mark"?',
        "from 0 to 8, found 9",
        'unknown refusal rule "1.2"',
        'mean "first"?',
    ):
        assert message in result.stderr


def test_an_exception_is_reported_at_its_line_and_there_is_no_output(cli):
    games = scenario({"command": "getShare", "among": 1})["games"]
    games += scenario({"command": "getShare", "among": 0})["games"]
    result = cli("run", write("input/s.json", {"games": games}), "--rules", COUNTER)
    assert result.exit_code == 2
    assert result.stdout == ""
    place = f"counter.py:{line_of(COUNTER, '// self.among')}:1: error: the game failed: ZeroDivisionError"
    assert place in result.stderr
    write("ref/ref_s.json", [])
    assert place in cli("check", "--rules", COUNTER).stdout


@pytest.mark.parametrize(
    ("right", "wrong", "at", "message"),
    [
        ("class Grid", "klass Grid", "klass", "SyntaxError"),
        ("def take_effect", "def effect", "class Mark", "Mark needs a method named take_effect"),
        ("def checks", "def check", "class Mark", 'did you mean "checks"?'),
        ("def players_to_move", "def player_to_move", "@dataclass", 'did you mean "players_to_move"?'),
        ('command = "mark"', "pass", "commands_in", "give Mark its name"),
        ("return grid.squares", "return set(grid.squares)", "class GetGrid", "GetGrid.answer must return"),
        ("yield TAKEN", "yield 'taken'", "class Mark", "Mark.checks must yield kit.Refusal"),
        ("kit.Outcome(None)", "kit.Outcome(0)", "@dataclass", "player_numbers is [1, 2]"),
        ('return Grid(setup["first"])', "pass", "class TicTacToe", "the game failed"),
        ("kit.Outcome(None)", "kit.Outcom(None)", "Outcom(", 'did you mean "Outcome"?'),
    ],
)
def test_a_mistake_in_a_game_is_named_at_its_line(cli, right, wrong, at, message):
    game = write("game.py", TIC_TAC_TOE.read_text("utf-8").replace(right, wrong))
    moves = [{"command": "getGrid"}, *marks(0, 0, 1, 2, 4, 3, 5, 7, 6, 8)]
    result = cli("run", write("s.json", scenario(*moves)), "--rules", game)
    assert result.exit_code == 2
    assert f"game.py:{line_of(game, at)}:" in result.stderr
    assert message in result.stderr


def test_what_a_game_prints_stays_out_of_the_output(cli):
    write("game.py", COUNTER.read_text("utf-8").replace("return Tally()", "print('::dealt'); return Tally()"))
    result = cli("run", write("s.json", scenario()), "--rules", "game.py")
    assert result.stdout == "[]"
    assert result.stderr == "| ::dealt\n"


def test_a_scenario_cannot_load_a_game(cli):
    write("game.py", "open('loaded', 'w')")
    result = cli("run", write("s.json", scenario() | {"rules": "game.py"}))
    assert result.exit_code == 2
    assert "a game of your own is given with --rules" in result.stderr
    assert not Path("loaded").exists()
    assert cli("run", write("s.json", plain_scenario() | {"rules": "GwentStone"})).exit_code == 0


@pytest.mark.parametrize(
    "value", [scenario(*marks(0)), {"users": [], "commands": [{"command": "pay"}]}, [1, 2]]
)
def test_another_games_file_gets_one_message(cli, value):
    result = cli("run", write("s.json", value))
    assert result.stderr.count("error") == 1
    assert "--rules" in result.stderr


def test_an_installed_game_is_found_by_its_entry_point_and_a_file_by_its_modules(cli, tmp_path):
    write("site/noughts.py", TIC_TAC_TOE.read_text("utf-8"))
    write("site/noughts-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: noughts\nVersion: 1\n")
    write("site/noughts-1.dist-info/entry_points.txt", "[gamebatch.games]\nnoughts = noughts:TicTacToe\n")
    write("site/variant.py", "from noughts import TicTacToe\nclass Variant(TicTacToe):\n    name = 'variant'")
    write("s.json", scenario(*marks(0, 0)))
    paths = os.pathsep.join([str(tmp_path / "site"), os.environ.get("PYTHONPATH", "")])
    installed = process("run", "s.json", "--rules", "noughts", env=os.environ | {"PYTHONPATH": paths})
    assert json.loads(installed.stdout)[0]["error"] == "That square is taken."
    assert process("run", "s.json", "--rules", "site/variant.py").stdout == installed.stdout
    assert "known: " in cli("run", "s.json", "--rules", "chess").stderr


def test_the_schema_describes_the_games_commands(cli):
    cli("schema", "--rules", TIC_TAC_TOE, "--out", "actions")
    assert read("actions/mark.json")["properties"]["square"] == {
        "type": "integer",
        "minimum": 0,
        "maximum": 8,
    }


def test_every_public_name_of_the_kit_exists_and_is_documented():
    page = (ROOT / "docs" / "kit.md").read_text("utf-8")
    for name in kit.__all__:
        assert getattr(kit, name) is not None
        assert name in page


def test_chance_shuffles_evenly_from_small_seeds():
    firsts = [kit.Chance(seed).shuffled("abc")[0] for seed in range(900)]
    assert all(250 < firsts.count(letter) < 350 for letter in "abc")


def test_a_check_may_be_returned_and_an_answer_may_have_numbers_as_keys(cli):
    source = TIC_TAC_TOE.read_text("utf-8").replace("yield TAKEN", "return TAKEN")
    write("game.py", source.replace("return grid.squares", "return {1: grid.squares[0]}"))
    output = gamebatch.run(scenario(*marks(0, 0), {"command": "getGrid"}), rules="game.py")
    assert output[0]["error"] == "That square is taken."
    assert output[1]["output"] == {"1": 1}


def test_a_card_is_the_same_with_its_defaults_written_out():
    class Moon(kit.Card):
        name, rank = "Moon", 5
        stats = {"rank": kit.Field(kit.Integer())}

    shape = kit.CardShape({"Moon": Moon})
    assert vars(Moon(rank=5)) == vars(Moon())
    assert shape.write(Moon(rank=5)) == "Moon"
    assert shape.write(Moon(rank=6)) == {"name": "Moon", "rank": 6}
