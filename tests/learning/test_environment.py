import json
import os
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

import gamebatch
from gamebatch import IllegalMove, ScenarioError, ScenarioWarning, player_view
from gamebatch.env import env
from tests.learning.episodes import RULES, are_equal, decisions, legal, play_out, with_random_cards
from tests.packs import card, do, hit, on, pack
from tests.support import ROOT, process, read, write

AGENTS = ("player_1", "player_2")


def decks_of(one, two):
    return {"playerOneDecks": {"decks": [one]}, "playerTwoDecks": {"decks": [two]}, "games": []}


def with_only(*triggers, **settings):
    """A game in which player one has just placed a minion with these triggers."""
    write("one.json", pack(card("Only", *triggers)))
    game = env(decks=decks_of(["Only"], ["Only"]), packs=["one.json"], **settings)
    game.reset(seed=0)
    game.step(game.encoder.actions["placeCard"][0])
    return game


def python(code):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, capture_output=True, text=True, check=False, env=environment)


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
@pytest.mark.parametrize("rules", RULES)
def test_pettingzoos_own_tests(rules):
    api_test(env(**RULES[rules]), num_cycles=200)
    seed_test(lambda: env(**RULES[rules]), num_cycles=50)
    render_test(lambda render_mode: env(render_mode=render_mode, **RULES[rules]))


def test_a_seed_decides_the_deals_that_follow():
    def deals(seed):
        game = env()
        game.reset(seed=seed)
        first = game.game_state().to_json()
        game.reset()
        return first, game.game_state().to_json()

    first, second = deals(1)
    assert deals(np.int64(1)) == (first, second)
    assert first != second
    assert first != deals(2)[0]


@pytest.mark.parametrize("rules", [*RULES, "made up"])
def test_a_saved_episode_replays_to_the_same_end(cli, rules):
    game = with_random_cards(3) if rules == "made up" else env(**RULES[rules])
    for seed in range(3):
        play_out(game, seed)
        os.makedirs("saved", exist_ok=True)
        game.save("saved/episode.json")
        assert cli("run", "saved/episode.json", "-o", "out.json").exit_code == 0
        output, end = read("out.json"), game.game_state()
        assert [entry for entry in output if "error" in entry] == []
        endings = [entry["gameEnded"] for entry in output if "gameEnded" in entry]
        names = {1: "one", 2: "two"}
        assert endings == ([f"Player {names[end.winner]} killed the enemy hero."] if end.winner else [])
        replayed = gamebatch.create_game("saved/episode.json")
        for command in read("saved/episode.json")["games"][0]["actions"]:
            if not command["command"].startswith("get"):
                replayed.step(command)
        assert replayed.to_json() == end.to_json()


@pytest.mark.parametrize(
    ("fallen", "end", "rewards"),
    [("enemyHero", "win", [1, -1]), ("ownHero", "win", [-1, 1]), ("heroes", "draw", [0, 0])],
)
def test_each_agent_gets_its_reward_and_leaves(fallen, end, rewards):
    game = with_only(on("placed", hit(fallen, 30)))
    told = {}
    for agent in game.agent_iter():
        seen, *told[agent] = game.last()
        assert not seen["action_mask"].any()
        game.step(None)
    assert told == {
        agent: [reward, True, False, {"end": end}] for agent, reward in zip(AGENTS, rewards, strict=True)
    }
    with pytest.raises(RuntimeError, match="call reset"):
        game.step(0)


def passes_until_truncated(game):
    game.reset(seed=0)
    passes = 0
    while not game.truncations["player_1"]:
        game.step(0)
        passes += 1
    assert game.truncations["player_2"]
    assert not any(game.terminations.values())
    assert game.rewards == dict.fromkeys(AGENTS, 0)
    assert game.observation_space("player_1").contains(game.observe("player_1"))
    return passes, game.infos["player_2"]["end"]


def test_the_limits_on_length_truncate():
    assert passes_until_truncated(env()) == (200, "round-limit")
    assert passes_until_truncated(env(max_rounds=3)) == (6, "round-limit")
    assert passes_until_truncated(env(max_moves=5)) == (5, "move-limit")


def test_a_hand_that_does_not_fit_is_reported():
    game = env(max_hand=3)
    with pytest.warns(ScenarioWarning, match="a hand has 4 cards, but max_hand is 3"):
        # The fourth card comes with round 4.
        assert passes_until_truncated(game) == (6, "hand-limit")
    with pytest.raises(ScenarioError, match="max_hand is 3"):
        game.encoder.observe(player_view(game.game_state(), 1), [])


def test_a_choice_that_does_not_fit_is_reported():
    asks = on("placed", do("choose", **{"from": "heroes"}, then=hit("chosen")))
    assert len(legal(with_only(asks, max_options=2))) == 2
    with pytest.warns(ScenarioWarning, match="a choice has 2 options, but max_options is 1"):
        game = with_only(asks, max_options=1)
    assert game.last()[3:] == (True, {"end": "option-limit"})
    with pytest.raises(ScenarioError, match="max_options is 1"):
        game.encoder.move(player_view(game.game_state(), 1), 0)


@pytest.mark.parametrize("rules", ["lite", "arcana"])
def test_every_masked_action_is_refused_and_changes_nothing(rules):
    game = env(max_hand=6, max_options=3, **RULES[rules])
    game.reset(seed=1)
    game.step(0)
    before = game.game_state().to_json()
    for action in set(range(game.encoder.action_count)) - set(legal(game)):
        with pytest.raises((IllegalMove, ScenarioError), match=f"action:? (error: )?{action} is"):
            game.step(action)
    assert game.game_state().to_json() == before


@pytest.mark.parametrize("action", [-1, 10**6, 0.0, True, None, "0", np.array([0])])
def test_an_action_must_be_a_number_of_the_space(action):
    game = env()
    game.reset()
    with pytest.raises(ScenarioError, match="expected a whole number from 0 to 1474"):
        game.step(action)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"edition": "deluxe"}, '"deluxe"'),
        ({"packs": ["arcane"]}, '"arcana"'),
        ({"decks": "missing.json"}, "missing.json"),
        ({"decks": decks_of(["Wardn"], ["Warden"])}, '"Warden"'),
        ({"decks": ["Warden"]}, "as a path or a dict"),
        ({"max_rounds": 0}, "max_rounds"),
        ({"max_moves": None}, "max_moves"),
        ({"max_hand": "9"}, "max_hand"),
        ({"max_options": 1.5}, "max_options"),
        ({"render_mode": "rgb_array"}, '"ansi"'),
    ],
)
def test_a_bad_argument_is_named(arguments, cause):
    with pytest.raises(ScenarioError, match=re.escape(cause)):
        env(**arguments)


@pytest.mark.parametrize(
    "options", [{"deck": []}, {"decks": "default 0"}, {"decks": ["mine", None]}, {"heroes": [[], None]}, 3]
)
def test_bad_options_are_refused(options):
    with pytest.raises(ScenarioError, match="options"):
        env().reset(options=options)


def test_nothing_works_before_a_reset():
    game = env(render_mode="ansi")
    for call in (game.last, game.agent_iter, game.render, lambda: game.step(0), lambda: game.save("a.json")):
        with pytest.raises(RuntimeError, match="call reset"):
            call()


def test_options_pin_a_seats_deck_and_hero():
    game = env(decks=write("decks.json", decks_of(["Warden"] * 3, ["Miraj"] * 3)))
    dealt = set()
    for seed in range(12):
        options = {"decks": ["playerTwoDecks[0]", None], "heroes": [None, "King Mudface"]}
        game.reset(seed=seed, options=options)
        one, two = game.game_state().to_json()["players"]
        dealt.add((one["hand"][0]["name"], two["hand"][0]["name"], two["hero"]["name"]))
    assert dealt == {("Miraj", "Warden", "King Mudface"), ("Miraj", "Miraj", "King Mudface")}


def test_saving_never_replaces_the_decks_or_a_pack():
    write("one.json", pack(card("Only")))
    game = env(decks=write("decks.json", decks_of(["Only"], ["Only"])), packs=["one.json"])
    game.reset()
    for name in ("decks.json", "one.json"):
        with pytest.raises(ScenarioError, match="never overwritten"):
            game.save(name)


def test_rendering_shows_only_the_movers_hand(capsys):
    options = {"decks": ["playerOneDecks[0]", "playerTwoDecks[0]"]}
    text, printed = (env(decks=decks_of(["Warden"], ["Miraj"]), render_mode=m) for m in ("ansi", "human"))
    for game in (text, printed):
        game.reset(seed=0, options=options)
    assert "Warden" in text.render()
    assert "Miraj" not in text.render()
    assert capsys.readouterr().out.strip() == text.render()


def test_it_can_be_sent_to_another_process():
    game = env(packs="arcana", max_hand=30)
    twin, encoder = pickle.loads(pickle.dumps((game, game.encoder)))
    for _ in zip(decisions(game, 0), decisions(twin, 0), strict=True):
        assert are_equal(game.last()[0], twin.last()[0])
    assert encoder.columns == game.encoder.columns


def test_the_rest_of_gamebatch_does_not_import_the_extra():
    loaded = "print({'numpy', 'gymnasium', 'pettingzoo'} & set(sys.modules))"
    done = python(f"import sys, gamebatch.cli.group; from gamebatch import *; create_bot('greedy'); {loaded}")
    assert done.stdout.strip() == "set()", done.stderr


@pytest.mark.parametrize("missing", ["numpy", "pettingzoo"])
def test_a_missing_extra_is_named(missing):
    done = python(f"import sys, gamebatch; sys.modules['{missing}'] = None; gamebatch.env.env()")
    assert 'ModuleNotFoundError: gamebatch.env needs the extra "learn"' in done.stderr


def test_the_public_names_are_documented():
    documented = (ROOT / "docs" / "learning.md").read_text("utf-8")
    assert gamebatch.env.__all__ == ["Encoder", "env"]
    members = [name for name in dir(env().encoder) if not name.startswith("_")]
    assert [name for name in members if f"`encoder.{name}" not in documented] == []
    columns = env(packs="arcana").encoder.columns
    names = {*columns, *(name for part in columns.values() for name in part)}
    assert [n for n in names if not n.startswith(("card ", "counter ")) and f"`{n}`" not in documented] == []


def test_the_example_learns_and_enters_a_tournament():
    for name in ("train.py", "policy.py"):
        shutil.copy(ROOT / "examples" / name, name)
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "train.py", "60"], check=True, env=environment)
    flags = ("--games", 20, "--jobs", 1, "--move-time", 5000, "--start-time", 60, "--no-save", "--out", "cup")
    assert process("tournament", "policy.py", "random", *flags, env=environment).returncode == 0
    records = [json.loads(line) for line in Path("cup/results.jsonl").read_text().splitlines()]
    assert not any(record["faults"] for record in records)
    # Untrained, it would only ever end its turn.
    assert sum(record["winner"] == "policy" for record in records) >= 14
