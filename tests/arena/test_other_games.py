import subprocess
import sys
import time
from pathlib import Path
from random import Random

import pytest

from gamebatch.kit.bots import Turn
from gamebatch.replay.rules import find_game
from tests.arena.test_tournament import contents, records
from tests.support import ROOT, read, write

TIC_TAC_TOE = (ROOT / "tests/games/tic_tac_toe.py").read_text()
AUCTION = (ROOT / "tests/games/auction.py").read_text()
STARTER = (ROOT / "gamebatch/starter/new_game/game.py").read_text()
# Squares may be any number, so they cannot be listed.
UNLISTED = TIC_TAC_TOE.replace("kit.Integer(0, 8)", "kit.Integer()").replace(
    "if grid.squares[self.square]:", "if not 0 <= self.square <= 8 or grid.squares[self.square]:"
)
BROKEN = TIC_TAC_TOE.replace("grid.squares[self.square] = grid.turn", "grid.turn = 1 // 0")
BROKEN_LINE = BROKEN[: BROKEN.index("1 // 0")].count("\n") + 1


@pytest.fixture
def tournament(cli):
    def run(source, *arguments, games=2, jobs=1, out="cup"):
        write("game.py", source)
        flags = ("--games", games, "--jobs", jobs, "--out", out, "--move-time", 20_000, "--start-time", 60)
        return cli("tournament", "--seed", 0, *arguments, "--rules", "game.py", *flags)

    return run


def bot(answer):
    return write("mine.py", f"def choose(view, moves):\n    return {answer}\n")


def first_moves(game=0):
    return read(f"cup/input/game_{game:06}.json")["games"][0]["actions"]


@pytest.mark.parametrize("source", [TIC_TAC_TOE, STARTER, AUCTION], ids=["plain", "starter", "at once"])
def test_any_game_gets_ratings_replays_and_saved_games(cli, tournament, source):
    assert tournament(source, "search", "random").exit_code == 0
    assert [record["bots"] for record in records("cup")] == [["search", "random"], ["random", "search"]]
    assert read("cup/leaderboard.json")["games"] == 2
    assert Path("cup/replays/game_000001.html").is_file()
    assert "2 passed, 0 failed" in cli("check", "cup", "--rules", "game.py").output


def test_search_beats_random_at_tic_tac_toe(tournament):
    tournament(TIC_TAC_TOE, "search", "random", games=20)
    winners = [record["winner"] for record in records("cup")]
    assert "random" not in winners
    assert winners.count("search") >= 15


def test_search_never_sees_what_is_hidden(tournament):
    result = tournament(STARTER.replace("def guess(", "def _guess("), "search", "random")
    assert (result.exit_code, "define Game.guess" in result.output) == (2, True)
    assert not Path("cup").exists()


def test_search_looks_only_at_guesses(cli):
    game = find_game(str(write("game.py", STARTER)))
    contest = game.contest()
    state = game.new_state(contest.deal(Random(1)).setup)
    state.hands[1] = [card() for card in sys.modules[type(game).__module__].CARD.cards.values()] * 2
    streams = []
    for hidden in state.hands[1][:2]:
        state.hands[2] = [hidden] * 4
        search = contest.bots()["search"]()
        search.start(1, 7)
        streams.append((search.choose(Turn(contest, state, 1)), search.rng.random()))
    assert streams[0] == streams[1]


def test_a_bot_gets_the_view_or_is_told_that_there_is_none(tournament):
    result = tournament(TIC_TAC_TOE, bot("moves[0] if view is None else 0"), "random")
    assert "mine gets null as its view" in result.output
    assert not any(record["faults"] for record in records("cup"))
    result = tournament(STARTER, bot("moves[0] if view['hand'] else 0"), "random", out="seen")
    assert "null" not in result.output
    assert not any(record["faults"] for record in records("seen"))


def test_an_illegal_answer_costs_the_choice_and_the_third_the_game(cli, tournament):
    tournament(TIC_TAC_TOE, bot("{'command': 'mark', 'square': False}"), "random")
    record = records("cup")[0]
    assert [fault["penalty"] for fault in record["faults"]] == ["choice", "choice", "game"]
    assert record["winner"] == "random"
    assert first_moves()[0]["square"] == 0
    assert "round None" not in Path("cup/index.html").read_text("utf-8")
    assert cli("check", "cup", "--rules", "game.py").exit_code == 0


def test_moves_that_cannot_be_listed_are_drawn_and_read(tournament):
    write(
        "mine.py",
        "squares = [4, 4, 99]\ndef choose(view, moves):\n    assert moves is None\n"
        "    return {'command': 'mark', 'square': squares.pop(0) if squares else 'x'}\n",
    )
    assert tournament(UNLISTED, "mine.py", "random").exit_code == 0
    assert first_moves()[0] == {"command": "mark", "square": 4}
    assert records("cup")[0]["faults"][0]["step"] == 2
    assert "is not a legal move" in records("cup")[0]["faults"][0]["detail"]


def test_players_who_move_at_once_answer_from_the_same_state(tournament):
    tournament(AUCTION, bot("view['total'] // 10"), "other=mine.py")
    bids = [(move["one"], move["two"]) for move in first_moves()]
    assert bids == [(200_000, 200_000), (160_000, 160_000), (128_000, 128_000)]


def test_two_forfeits_at_once_make_the_game_void(cli, tournament):
    tournament(AUCTION, bot("-1"), "other=mine.py")
    assert records("cup")[0]["end"] == "void"
    assert "both bots forfeited" in read("cup/input/game_000000.json")["comment"]
    assert cli("check", "cup", "--rules", "game.py").exit_code == 0


def test_jobs_and_resuming_change_nothing(tournament):
    tournament(STARTER, "random", "random", games=8)
    tournament(STARTER, "random", "random", games=8, jobs=2, out="two")
    assert contents("two") == contents("cup")
    results = Path("two/results.jsonl")
    results.write_bytes(results.read_bytes()[:400])
    assert "already played" in tournament(STARTER, "random", "random", games=8, out="two").output
    assert contents("two") == contents("cup")


def test_a_folder_refuses_an_edited_game_or_another(cli, tournament):
    tournament(TIC_TAC_TOE, "random", "random")
    assert 'the game "tic-tac-toe" is edited' in tournament(TIC_TAC_TOE + "#", "random", "random").output
    assert "of another game" in tournament(STARTER, "random", "random").output
    assert "of another game" in cli("tournament", "random", "random", "--out", "cup").output


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_exception_in_the_game_is_reported_at_its_line(tournament, jobs):
    result = tournament(BROKEN, "random", "random", jobs=jobs)
    assert result.exit_code == 2
    assert f"game.py:{BROKEN_LINE}:1: error: the game failed: ZeroDivisionError" in result.output


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (TIC_TAC_TOE.replace("def outcome", "def _outcome"), "define State.outcome"),
        (TIC_TAC_TOE.replace("def players_to", "def _players_to"), "define State.players_to_move"),
        (TIC_TAC_TOE.replace("[self.turn]", "[0]"), "gave player 0, but the players are 1 to 2"),
        (TIC_TAC_TOE.replace("[self.turn]", "[]"), "gave nobody"),
        (TIC_TAC_TOE.replace("[self.turn]", "[1, 2]"), "define Contest.choices"),
        (TIC_TAC_TOE.replace("if grid.squares[self.square]:", "if True:"), "player 1 has no legal move"),
        (TIC_TAC_TOE + "\n    player_counts = (1,)\n", "room for two players"),
    ],
    ids=["outcome", "turns", "player 0", "nobody", "at once", "stuck", "three players"],
)
def test_what_a_game_lacks_is_named(tournament, source, message):
    result = tournament(source, "random", "random")
    assert result.exit_code == 2
    assert message in result.output


@pytest.mark.parametrize(
    ("arguments", "part"),
    [
        (("balance", "--swap", "A=B"), "decks whose cards can be changed"),
        (("cards",), "cards"),
    ],
)
def test_tools_for_cards_need_a_game_that_has_them(cli, arguments, part):
    result = cli(*arguments, "--rules", write("game.py", TIC_TAC_TOE))
    assert result.exit_code == 2
    assert f"this needs a game with {part}" in result.output


@pytest.fixture
def cluster(cli, tmp_path):
    """The address of a scheduler with one worker, which runs in a folder of its own."""

    def dask(part, *arguments):
        loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        command = [sys.executable, "-m", f"distributed.cli.dask_{part}", *loopback, *arguments]
        return subprocess.Popen(command, cwd=tmp_path / "cluster", stderr=subprocess.DEVNULL)

    (tmp_path / "cluster").mkdir()
    file = tmp_path / "cluster" / "scheduler.json"
    started = [dask("scheduler", "--port", "0", "--scheduler-file", file.name)]
    try:
        while not (file.exists() and file.read_text().endswith("}")):
            assert started[0].poll() is None
            time.sleep(0.05)
        address = read(file)["address"]
        started.append(dask("worker", address, "--no-nanny", "--nthreads", "1", "--local-directory", "."))
        yield address
    finally:
        for process in started:
            process.kill()
            process.wait()


def test_a_cluster_gets_the_game_and_its_modules_afresh_for_each_run(tournament, cluster):
    write("house_turns.py", "def two():\n    return 2\n")
    source = "import house_turns\n" + TIC_TAC_TOE.replace(
        "grid.turn = 2 if", "grid.turn = house_turns.two() if"
    )
    far = ("random", "random", "--scheduler", cluster)
    assert tournament(source, *far, out="far").exit_code == 0
    tournament(source, "random", "random")
    assert contents("far") == contents("cup")
    write("house_turns.py", "def two():\n    return 1 // 0\n")
    assert f"{Path('house_turns.py').absolute()}:2:1: error" in tournament(source, *far, out="edited").output
