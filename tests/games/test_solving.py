"""`solve` against games whose theory is known."""

import json
import re
from functools import reduce
from itertools import product
from operator import xor

import pytest

from tests.games.examples import FLOES, HARBOUR, TIC_TAC_TOE
from tests.support import ROOT, write

HEAPS = re.search(r"file=heaps.py\n(.*?)```", (ROOT / "docs" / "your-own-game.md").read_text("utf-8"), re.S)[
    1
]
# Two pawns face each other on a line, and may step forward or back. Whoever cannot move loses.
PAWNS = """
from dataclasses import dataclass
from typing import Annotated
from gamebatch import kit

@dataclass
class Line(kit.State):
    room: list
    gap: int
    turn: int = 1
    def players_to_move(self): return [self.turn]
    def outcome(self): return None if self.gap or self.room[self.turn - 1] else kit.Outcome(3 - self.turn)

class Step(kit.Move):
    command = "step"
    back: Annotated[bool, kit.Argument("back", kit.BOOLEAN)]
    def checks(self, line):
        if not (line.room[line.turn - 1] if self.back else line.gap):
            yield kit.Refusal("1", "No room.")
    def take_effect(self, line):
        line.room[line.turn - 1] += -1 if self.back else 1
        line.gap += 1 if self.back else -1
        line.turn = 3 - line.turn

class Pawns(kit.Game):
    name = "pawns"
    commands = kit.commands_in(globals())
    setup = kit.Record({"gap": kit.Field(kit.Integer())})
    def start(self, setup): return Line([2, 2], setup["gap"])
"""


def solved(cli, rules, start, *actions, flags=()):
    """The report. A winning line is played, and must win."""
    game = {"startGame": start, "actions": list(actions)}
    report = json.loads(
        cli("solve", write("a.json", {"games": [game]}), "--rules", rules, "--json", *flags).stdout
    )
    if report["answer"] == "yes":
        write("b.json", {"games": [game | {"actions": game["actions"] + report["line"]}]})
        (ending,) = json.loads(cli("run", "b.json", "--rules", rules).stdout)
        assert str(report["player"]) in ending["gameEnded"]
    return report


def test_heaps_follow_the_sprague_grundy_theorem(cli):
    rules = write("heaps.py", HEAPS)
    for heaps in product((1, 4, 6), (2, 5), (1, 3, 7)):
        is_won = reduce(xor, (heap % 4 for heap in heaps)) != 0
        assert solved(cli, rules, {"heaps": heaps})["answer"] == ("yes" if is_won else "no"), heaps


@pytest.mark.parametrize(("stones", "answer"), [(2401, "yes"), (2400, "no")])
def test_a_game_may_be_longer_than_pythons_stack(cli, stones, answer):
    rules = write("heaps.py", HEAPS.replace("kit.Integer(1, 9)", "kit.Integer(1)"))
    assert solved(cli, rules, {"heaps": [stones]})["answer"] == answer


@pytest.mark.parametrize(
    ("squares", "answer"),
    [
        ((), "no"),
        ((4,), "no"),
        ((4, 0), "no"),
        ((4, 1), "yes"),
        ((0, 4), "no"),
        ((0, 8), "yes"),
        ((0, 1), "yes"),
    ],
)
def test_tic_tac_toe_is_a_draw_unless_the_first_reply_is_wrong(cli, squares, answer):
    marks = [{"command": "mark", "square": square} for square in squares]
    assert solved(cli, TIC_TAC_TOE, {}, *marks)["answer"] == answer


@pytest.mark.parametrize("gap", range(6))
def test_a_game_with_loops_is_won_by_whoever_has_the_opposition(cli, gap):
    assert solved(cli, write("pawns.py", PAWNS), {"gap": gap})["answer"] == ("yes" if gap % 2 else "no")


def test_the_second_penguin_wins_an_even_bay_by_mirroring(cli):
    assert [solved(cli, FLOES, {"size": size})["answer"] for size in (2, 4)] == ["no", "no"]


def test_the_budget_is_kept(cli):
    report = solved(cli, FLOES, {"size": 6}, flags=("--budget", 100))
    assert (report["answer"], report["positions"], report["reason"]) == ("unknown", 100, "the budget ran out")


def test_a_shared_win_is_a_win_and_the_hidden_cards_are_mentioned(cli):
    # Of the 14 Teas, 12 are dealt. Players 1 and 2 each play one, and tie.
    start = {"players": 4, "deck": ["Tea"] * 14}
    result = cli(
        "solve", write("a.json", {"games": [{"startGame": start, "actions": []}]}), "--rules", HARBOUR
    )
    assert result.stdout.startswith("yes: player 1 wins with 2 commands\n")
    assert "knows what the views hide" in result.stderr
