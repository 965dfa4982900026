"""What a tournament's folder says about faults, and which replays it keeps."""

import html
import json
import re
import shutil
from itertools import combinations
from pathlib import Path

import pytest

from gamebatch.tools.arena.highlights import Highlights
from tests.arena.test_tournament import contents, records
from tests.packs import card, hit, on, pack
from tests.support import read, write

FAULTY = """\
def think(view):
    raise KeyError("<b>no plan</b>")
def choose(view, moves):
    if view["round"] == 2:
        return "nonsense"
    if view["round"] == 3:
        think(view)
    return next(move for move in moves if move["command"] == "endPlayerTurn")
"""
FLAGS = ("--rounds", 4, "--jobs", 1, "--move-time", 60_000, "--out", "t")


@pytest.fixture
def tournament(cli):
    write("bot.py", FAULTY)

    def tournament(*arguments):
        result = cli("tournament", *arguments, *FLAGS)
        assert result.exit_code == 0, result.output
        return Path("t/index.html").read_text("utf-8")

    return tournament


def fault_links(page):
    return set(re.findall(r'href="replays/game_0*(\d+)\.html#game=0&amp;step=(\d+)"', page))


def rewrite_records(change):
    write("t/results.jsonl", "".join(json.dumps(record) + "\n" for record in change(records("t"))))


def without_places(played):
    for record in played:
        record["faults"] = [
            {key: fault[key] for key in ("bot", "cause", "detail")} for fault in record["faults"]
        ]
    return played


def test_a_fault_names_its_step_and_marks_that_command(tournament, cli):
    write("passer.py", "def choose(view, moves): return {'command': 'endPlayerTurn'}")
    page = tournament("bot.py", "passer.py", "--games", 2)
    # Every turn is one command, so round 2 is steps 2 and 3, and round 3 is steps 4 and 5.
    assert fault_links(page) == {("0", "2"), ("0", "4"), ("1", "3"), ("1", "5")}
    places = [(fault["step"], fault["round"], fault["penalty"]) for fault in records("t")[1]["faults"]]
    assert places == [(3, 2, "turn"), (5, 3, "game")]
    commands = read("t/input/game_000001.json")["games"][0]["actions"]
    assert [step for step, command in enumerate(commands) if "comment" in command] == [3, 5]
    assert commands[3]["comment"].endswith("is not one of the moves). The referee ended its turn.")
    assert commands[5]["comment"].endswith("It forfeited the game.")
    assert "line 2, in think" in page
    assert "<b>no plan</b>" in html.unescape(page)
    assert "<b>no plan</b>" not in page
    assert cli("check", "t", "--strict").exit_code == 0


def test_a_choice_that_the_referee_made_is_marked(tournament):
    write(
        "pack.json",
        pack(card("Imp", on("placed", {"do": "choose", "from": "enemies", "then": hit("chosen")}))),
    )
    write("decks.json", {"playerOneDecks": {"decks": [[{"name": "Imp", "count": 9}]]}, "games": []})
    write(
        "chooser.py",
        "def choose(view, moves):\n"
        "    if moves[0]['command'] != 'choose':\n"
        "        return max(moves, key=lambda move: move['command'] == 'placeCard')",
    )
    page = tournament(
        "chooser.py", "chooser.py", "--games", 2, "--decks", "decks.json", "--pack", "pack.json"
    )
    fault = records("t")[0]["faults"][0]
    command = read("t/input/game_000000.json")["games"][0]["actions"][fault["step"]]
    assert command["command"] == "choose"
    assert "took the first option" in command["comment"]
    assert "took the first option" in page


def test_bots_that_never_start_are_both_reported(tournament):
    write("broken.py", "import no_such_module")
    page = tournament("broken.py", "broken.py", "--games", 2)
    assert fault_links(page) == {("0", "0"), ("1", "0")}
    assert "Neither bot started in 2 games" in page
    assert read("t/input/game_000000.json")["games"][0]["actions"][0]["comment"].count("did not start") == 2


def test_every_matchup_and_late_fault_has_a_replay_without_saving_and_after_a_resume(tournament):
    arguments = (*["random"] * 5, "bot.py", "--games", 2, "--no-save")
    page = tournament(*arguments)
    played = records("t")
    linked = [played[int(game)] for game in re.findall(r'href="replays/game_(\d+)', page)]
    names = {name for record in played for name in record["bots"]}
    assert {frozenset(record["bots"]) for record in linked} == set(map(frozenset, combinations(names, 2)))
    faults = {(str(record["game"]), str(fault["step"])) for record in played for fault in record["faults"]}
    assert fault_links(page) == faults
    assert "29" in dict(faults)
    assert all(Path(f"t/replays/game_{record['game']:06}.html").exists() for record in linked)

    whole = contents("t")
    Path("t/results.jsonl").write_bytes(b"".join(whole[Path("results.jsonl")].splitlines(keepends=True)[:25]))
    tournament(*arguments)
    assert contents("t") == whole
    shutil.rmtree("t/replays")
    tournament(*arguments)
    assert contents("t") == whole


def test_records_without_places_get_them_by_playing_again(tournament):
    arguments = ("bot.py", "random", "--games", 2, "--no-save")
    page = tournament(*arguments)
    rewrite_records(without_places)
    stored = records("t")
    assert tournament(*arguments) == page
    assert records("t") == stored


@pytest.mark.parametrize("saves", [True, False])
def test_a_game_that_goes_another_way_is_not_shown_in_place_of_the_real_one(tournament, saves):
    arguments = ("bot.py", "random", "--games", 2, *([] if saves else ["--no-save"]))
    tournament(*arguments)
    rewrite_records(lambda played: [record | {"moves": 999} for record in without_places(played)])
    shutil.rmtree("t/replays")
    page = tournament(*arguments)
    assert fault_links(page) == set()
    assert "The step was not recorded" in page
    assert Path("t/replays/game_000000.html").exists() == saves
    assert ("No replay was kept" in page) != saves


def test_what_is_kept_does_not_grow_with_the_games():
    highlights = Highlights()
    for game in range(5000):
        details = {
            "late": "no answer",
            "illegal": f"answer {game}",
            "crash": "rare" if game == 4000 else "usual",
        }
        faults = [{"bot": "a", "cause": cause, "detail": detail} for cause, detail in details.items()]
        highlights.add({"game": game, "bots": ["a", "b"], "faults": faults})
    assert list(highlights.games) == [*range(20), 4000]
    assert len(highlights.faults["a", "illegal"].errors) == 20
    assert highlights.faults["a", "illegal"].count == 5000
    assert highlights.faults["a", "crash"].errors["usual"].count == 4999


def test_faults_that_the_page_leaves_out_are_counted(tournament):
    write("stubborn.py", "def choose(view, moves): return None")
    page = tournament("stubborn.py", "random", "--games", 8)
    assert "stubborn gave an illegal answer 24 times" in page
    assert "leaves out 4 later faults" in page
