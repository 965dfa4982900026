"""What users stored with a release opens, and goes on as it did. Use only the public API here."""

import base64
import json
import pickle
from random import Random

import pytest

import gamebatch
from tests.release.comparing import NEW_PROMPTS, assert_keeps, without_prompts
from tests.stored.observing import (
    INPUTS,
    RELEASES,
    copy_inputs,
    load,
    play,
    position,
    read_files,
    write_files,
)


def of_every_release(name, part=None):
    stored = {release: load(name, release) for release in RELEASES}
    found = {release: whole[part] if part else whole for release, whole in stored.items()}
    return {f"{release} {key}": value for release, each in found.items() for key, value in each.items()}


STATES, GAMES = of_every_release("states"), of_every_release("games", "random")
MOVES, ERRORS = of_every_release("pickles", "moves"), of_every_release("pickles", "errors")
RESULTS = [result for release in RELEASES for result in load("pickles", release)["results"]]
TOURNAMENTS = load("tournaments")


def unpickle(stored):
    return pickle.loads(base64.b64decode(stored["pickle"]))


def open_saved(saved):
    return gamebatch.GameState.from_json(saved, plugins=saved["plugins"])


def saved_again(stored):
    """Opened, saved in today's format, and opened with the plug-in as a file."""
    saved = json.loads(json.dumps(open_saved(stored["saved"]).to_json()))
    files = [INPUTS / f"{name}.py" for name in stored["saved"]["plugins"]]
    return gamebatch.GameState.from_json(saved, plugins=files)


OPENERS = {"json": lambda stored: open_saved(stored["saved"]), "pickle": unpickle, "saved again": saved_again}


@pytest.mark.parametrize("opener", OPENERS)
@pytest.mark.parametrize("name", STATES)
def test_a_stored_state_goes_on_as_it_did(name, opener):
    stored = STATES[name]
    state = OPENERS[opener](stored)
    assert_keeps(stored["position"], position(state))
    for continuation in stored["continuations"]:
        assert_keeps(continuation, play(state, continuation["moves"]))


@pytest.mark.parametrize("player", [1, 2])
@pytest.mark.parametrize("name", STATES)
def test_a_stored_view_and_todays_give_the_same_sample(name, player):
    stored = STATES[name]
    continuation = stored["samples"][player - 1]
    for view in (stored["views"][player - 1], gamebatch.player_view(open_saved(stored["saved"]), player)):
        sample = gamebatch.sample_state(view, Random(1), plugins=stored["saved"]["plugins"])
        assert_keeps(continuation, play(sample, continuation["moves"]))


@pytest.mark.parametrize("command", MOVES)
def test_a_pickled_move_is_still_that_legal_move(command):
    stored = MOVES[command]
    move, state = unpickle(stored), open_saved(stored["state"])
    assert move.to_json() == stored["json"]
    assert move in set(gamebatch.legal_actions(state))
    assert gamebatch.apply(state, move).ok


@pytest.mark.parametrize("stored", RESULTS)
def test_a_pickled_result_opens(stored):
    result = unpickle(stored)
    assert result.ok is stored["ok"]
    assert bool(result) is stored["ok"]
    assert result.events == stored["events"]
    assert result.refusal == (stored["refusal"] and gamebatch.plugin.Refusal(*stored["refusal"]))
    assert_keeps(stored["position"], position(result.state))


@pytest.mark.parametrize("name", ERRORS)
def test_a_pickled_exception_opens(name):
    error = unpickle(ERRORS[name])
    assert type(error) is getattr(gamebatch, name.split()[1])
    assert str(error) == ERRORS[name]["text"]


@pytest.mark.parametrize("name", GAMES)
def test_a_random_game_gives_the_same_bytes(run, name):
    stored = GAMES[name]
    write_files({"game.json": stored["scenario"], "gamebatch.toml": "scenarioVersion = 1"})
    code, output = run("run", "--strict", "game.json")
    assert code == 0
    assert_keeps(json.loads(stored["output"]), json.loads(output))
    assert without_prompts(output).split("\n") == without_prompts(stored["output"]).split("\n")


def test_a_generated_suite_still_passes(run):
    write_files(load("games")["generated"] | {"suite/gamebatch.toml": "scenarioVersion = 1\n" + NEW_PROMPTS})
    code, output = run("check", "suite", "--strict", "--edition", "classic", "--json")
    assert code == 0
    assert json.loads(output)["passed"] == 3


def results(text):
    records = [json.loads(line) for line in text.splitlines()]
    return [{key: value for key, value in record.items() if key != "formatVersion"} for record in records]


def tallies(leaderboard):
    """Each bot's counts. Ratings are estimates, which a later release may improve."""
    counts = ("wins", "draws", "losses", "forfeits")
    return {bot["name"]: [bot[count] for count in counts] for bot in json.loads(leaderboard)["bots"]}


@pytest.mark.parametrize("name", TOURNAMENTS)
def test_a_half_finished_tournament_resumes_to_the_same_games(run, name):
    stored = TOURNAMENTS[name]
    folder, whole = stored["folder"], stored["whole"]
    copy_inputs()
    write_files(stored["half"])
    assert run(*stored["words"])[0] == 0
    now = read_files(folder)
    assert_keeps(results(whole[f"{folder}/results.jsonl"]), results(now[f"{folder}/results.jsonl"]))
    assert tallies(now[f"{folder}/leaderboard.json"]) == tallies(whole[f"{folder}/leaderboard.json"])
    for path, text in whole.items():
        if path.startswith(f"{folder}/input/"):
            assert_keeps(json.loads(text)["games"], json.loads(now[path])["games"], path)
        elif path.startswith((f"{folder}/ref/", f"{folder}/packs/")):
            assert now[path] == text, path
    assert run("check", folder)[0] == 0
