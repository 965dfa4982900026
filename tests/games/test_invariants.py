"""One set of invariants over every game, and proof that each can fail."""

import pytest

from gamebatch.replay.rules import built_in_names
from tests.support import ROOT, write

GAMES = ROOT / "tests" / "games"
STARTER = ROOT / "gamebatch" / "starter" / "new_game" / "game.py"
TIC_TAC_TOE = (GAMES / "tic_tac_toe.py").read_text("utf-8")


@pytest.mark.parametrize(
    "rules",
    [*built_in_names(), STARTER, GAMES / "tic_tac_toe.py"],
    ids=lambda rules: getattr(rules, "name", rules),
)
def test_every_game_keeps_the_invariants(cli, rules):
    result = cli("invariants", "--rules", rules, "--games", 2)
    assert result.exit_code == 0, result.output
    assert result.stdout.count("ok  ") >= 3


def test_gwentstone_keeps_them_with_the_expansion_and_from_positions(cli):
    assert cli("invariants", "--pack", "expansion", "--games", 1).exit_code == 0
    assert cli("invariants", ROOT / "input" / "expansion" / "night-piper.json", "--games", 1).exit_code == 0


@pytest.mark.parametrize(
    ("right", "wrong", "broken"),
    [
        ("yield TAKEN", "grid.turn = 1; yield TAKEN", "a refused move or a query changes nothing"),
        ("return grid.squares", "return grid.squares.reverse()", "a refused move or a query changes nothing"),
        (
            "kit.Integer(0, 8))",
            "kit.Integer(0, 8), values=lambda grid: range(8))",
            "legal moves are the accepted",
        ),
        ("return [self.turn]", "return self.turn", "turns and outcomes name players"),
        ("kit.Outcome(None) if all(self.squares) else None", "None", "legal moves are the accepted"),
        (
            "    def players_to_move",
            "    def copy(self): return Grid(self.turn, self.squares)\n    def players_to_move",
            "a copy is independent",
        ),
        (
            "grid.turn = 2 if grid.turn == 1 else 1",
            "grid.turn = __import__('random').choice([1, 2])",
            "a replay",
        ),
        (
            "    def start(",
            "    def view(self, grid, player): return grid.squares\n"
            "    def guess(self, grid, player, rng): return Grid(1)\n    def start(",
            "a guess fits the view",
        ),
    ],
)
def test_a_faulty_game_is_caught_with_a_scenario_that_shows_it(cli, right, wrong, broken):
    assert right in TIC_TAC_TOE
    write("game.py", TIC_TAC_TOE.replace(right, wrong))
    result = cli("invariants", "--rules", "game.py", "--games", 60)
    assert result.exit_code == 1
    assert result.stdout.startswith(f"FAIL {broken}")
    write("shown.json", result.stdout.partition("leads to it:\n")[2])
    assert cli("run", "shown.json", "--rules", "game.py").exit_code == 0


def test_what_cannot_be_tried_is_said(cli):
    write(
        "game.py", (GAMES / "counter.py").read_text("utf-8").replace("// self.among", "// (self.among + 1)")
    )
    result = cli("invariants", "--rules", "game.py", "--games", 1)
    assert result.exit_code == 0
    assert (
        "legal moves are the accepted ones: not tried, since the game's moves are too many" in result.stdout
    )
