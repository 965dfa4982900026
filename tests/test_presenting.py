"""`explain` and `play` for games other than GwentStone."""

from collections import deque
from enum import Enum
from typing import NamedTuple

import pytest

from gamebatch import kit
from gamebatch.kit.positions import as_json, outline
from tests.support import ROOT, position, read, write

COUNTER, GRID, BIDS = (
    ("--rules", ROOT / "tests" / "games" / f"{name}.py") for name in ("counter", "tic_tac_toe", "sealed_bids")
)
DRAWN_GRID = """
from gamebatch import kit
from tests.games.tic_tac_toe import TicTacToe

class Drawing(kit.Presenter):
    def draw(self, grid, viewer):
        marks = "".join(".XO"[square] for square in grid.squares)
        return f"{marks[:3]}\\n{marks[3:6]}\\n{marks[6:]}"

class Drawn(TicTacToe):
    def presenter(self):
        return Drawing(self)
"""


def scenario(*actions):
    return write("a.json", {"games": [{"actions": list(actions)}]})


def mark(square):
    return {"command": "mark", "square": square}


def saved_actions():
    return read("input/mine.json")["games"][0]["actions"]


def test_a_game_with_nothing_optional_is_explained(cli):
    share = {"command": "getShare", "among": 2, "expect": {"output": 4}}
    lines = cli("explain", scenario({"command": "add", "amount": 7}, share), *COUNTER).stdout.splitlines()
    assert lines[0] == "== game 0, counter =="
    assert [line for line in lines if line.startswith("    ")] == ["    total: 0", "    total: 7"]
    assert lines[-2] == "  output: 3"
    assert lines[-1].startswith("  EXPECTATION FAILED: ")


def test_refusals_turns_and_the_ending_are_explained(cli):
    told = cli("explain", scenario(*map(mark, (0, 0, 3, 1, 4, 2))), *GRID).stdout
    assert "mark square=0\n  refused by rule 1.1: That square is taken.\nstep 2" in told
    assert "    player 2 to move\n    turn: 2\n    squares: 1, 0, 0, 0, 0, 0, 0, 0, 0\n" in told
    assert "    player 1 has won\n" in told


def test_events_and_every_players_view_are_explained(cli):
    told = cli("explain", scenario({"command": "sell", "bids": [0, 2, 1]}), "--step", 0, *BIDS).stdout
    assert "sell bids=[0,2,1]\n  player 2 buys [1]\n  player 1: counted (purse: 701) [2]\n" in told
    assert told.endswith(
        "    players 1, 2, 3 to move\n"
        "    lots: clock\n"
        "    sold:\n"
        "      [0] lot: vase, buyer: 2\n"
        "    player 1 sees: purse: 701\n"
        "    player 2 sees: purse: 800\n"
        "    player 3 sees: purse: 903\n\n"
    )


def test_an_author_overrides_only_the_drawing(cli):
    told = cli("explain", scenario(mark(4)), "--rules", write("drawn.py", DRAWN_GRID)).stdout
    assert told.endswith("mark square=4\n\n    ...\n    .X.\n    ...\n\n")


def test_any_state_can_be_shown():
    class Point(NamedTuple):
        x: int
        y: int

    class Odd(kit.State):
        __slots__ = ("__dict__", "slot", "unset")
        LIMIT = 3
        default = 1

    state = Odd()
    state.slot = {Point(1, 2): Enum("Suit", "HEARTS").HEARTS}
    vars(state).update(
        seen={10, 9}, queue=deque([0.5]), itself=state, chance=kit.Chance(1), _own=1, big=2**60
    )
    assert as_json(state) == {
        "default": 1,
        "slot": {"x: 1, y: 2": "HEARTS"},
        "seen": [9, 10],
        "queue": [0.5],
        "itself": "...",
        "big": str(2**60),
    }


def test_an_outline_wraps_long_lists_and_keeps_text_on_its_line():
    lines = list(outline({"deck": ["card"] * 30, "note": "a\nb", "rows": [[1, None], []]}))
    assert lines[0] == "deck:"
    assert " ".join(lines[1:3]).count("card") == 30
    assert lines[3:] == ["note: a\\nb", "rows:", "  [0] 1, -", "  [1] empty"]


def test_a_game_is_played_undone_and_saved(cli):
    typed = [
        "4",
        "mark 0",
        "undo",
        "mark square=8",
        '{"command": "mark", "square": 2}',
        "getGrid",
        "save mine",
    ]
    result = cli("play", scenario(), *GRID, stdin="\n".join(typed))
    assert "  4  mark square=5\n" in result.stdout
    assert saved_actions() == [mark(4), mark(8), mark(2), {"command": "getGrid"}]
    assert read("ref/ref_mine.json")[0]["output"] == [0, 0, 1, 0, 1, 0, 0, 0, 2]


def test_moves_that_cannot_be_listed_can_be_typed(cli):
    result = cli("play", scenario(), *COUNTER, stdin="add 5\n")
    assert "too many moves to list" in result.stdout
    assert "total: 5" in result.stdout


def test_a_bot_needs_a_game_with_turns_and_a_seat_that_exists(cli):
    assert "needs a game with turns" in cli("play", "--against", "random", *COUNTER, stdin="").stderr
    assert "there is no player 3" in cli("play", "--against", "random", "--seat", 3, *GRID, stdin="").stderr


def test_a_new_game_is_played_out_against_a_bot(cli):
    typed = "0\n" * 4 + "save mine\n"
    result = cli("play", "--against", "random", "--seed", 1, *GRID, stdin="0\n" + typed)
    assert "the bot plays mark" in result.stdout
    assert "gameEnded" in read("ref/ref_mine.json")[-1]


def test_bots_take_every_other_seat_and_keep_their_secrets(cli):
    typed = ["getPurse 1", "getPurses", "getPurse 2", "sell 0 0 0", "2", "undo", "bid amount=1", "save mine"]
    result = cli("play", "--against", "random", "--seat", 2, *BIDS, stdin="\n".join(typed))
    assert result.stderr.count("hidden in a game against a bot") == 2
    assert "give your own part" in result.stderr
    assert "output: 802" in result.stdout
    assert result.stdout.count(" buys [1]") == 2
    assert result.stdout.count("counted") == result.stdout.count("player 2: counted") == 2
    assert not any(str(purse) in result.stdout for purse in (699, 700, 701, 901, 902, 903))
    _, sale = saved_actions()
    assert sale["bids"][1] == 1


def test_an_answer_that_cannot_be_listed_is_typed_as_a_bot_would_give_it(cli):
    rules = ROOT / "tests" / "games" / "auction.py"
    result = cli("play", "--against", "random", "--rules", rules, stdin="2000000\n5\nsave mine\n")
    assert "2000000 is no legal move" in result.stderr
    assert [sale["one"] for sale in saved_actions()] == [5]


@pytest.mark.parametrize(
    ("line", "arguments"),
    [
        ('label "old \\"urn\\"" 1 true', {"text": 'old "urn"', "place": 1, "loud": True}),
        ("label loud=true text=7", {"text": "7", "loud": True}),
        ("label place=1 urn", {"text": "urn", "place": 1}),
        ("sell 0 2 1", {"bids": [0, 2, 1]}),
        ("sell bids=[0, 2, 1]", {"bids": [0, 2, 1]}),
    ],
)
def test_arguments_are_typed_in_order_or_by_key(cli, line, arguments):
    cli("play", scenario(), *BIDS, stdin=f"{line}\nsave mine\n")
    assert saved_actions() == [{"command": line.split()[0], **arguments}]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("label txt=a", 'did you mean "text"'),
        ("label a 0 true b", "one argument too many"),
        ("sell [0, 1", "is not valid JSON"),
        ("label", '"text" is missing'),
    ],
)
def test_a_badly_typed_command_is_explained(cli, line, message):
    assert message in cli("play", scenario(), *BIDS, stdin=line).stderr


@pytest.mark.parametrize("line", ["2 0 1 3", "x=2 y=0 x=1 y=3", "cardAttacked=(1,3) cardAttacker=(2,0)"])
def test_an_object_takes_a_word_for_each_key(cli, line):
    cli("play", write("a.json", position()), stdin=f"cardUsesAttack {line}\nsave mine\n")
    (attack,) = saved_actions()
    assert attack["cardAttacker"] == {"x": 2, "y": 0}
    assert attack["cardAttacked"] == {"x": 1, "y": 3}
