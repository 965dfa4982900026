"""Each tool, with the cards of section 11 of the rules."""

import json
from random import Random

import pytest

import gamebatch
from tests.packs import END, random_scenario
from tests.rules.far_cards import RECIPES, far_pack
from tests.support import position, read, write

DEALT = [name for name, record in RECIPES.items() if record["kind"] != "rule"]


@pytest.fixture(autouse=True)
def _pack(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("far.json", far_pack())


def test_a_generated_suite_sets_off_every_card(cli):
    assert cli("generate", "--pack", "far.json", "--out", "suite", "--seed", 1).exit_code == 0
    assert cli("check", "suite").exit_code == 0
    groups = json.loads(cli("coverage", "suite", "--json").stdout)["groups"]
    assert [goal for group in groups.values() for goal in group["missed"]] == []
    assert {"Fatigue triggers", "Sapling triggers", "Charm runs out"} <= set(
        groups["card effects"]["reached"]
    )


def test_bots_play_them_and_their_games_replay(cli):
    flags = ("--pack", "far.json", "--games", 2, "--jobs", 1, "--seed", 1, "--out", "cup")
    assert cli("tournament", "greedy", "search", "planner", *flags).exit_code == 0
    assert cli("check", "cup").stdout.endswith("6 passed, 0 failed\n")
    assert any(name in json.dumps(read("cup/input/game_000000.json")) for name in DEALT)


def test_a_player_s_replay_holds_nothing_of_a_card_that_triggers_in_the_other_hand(cli):
    file = write("a.json", position(END, END, hands=[["Sapling"], []]) | {"packs": ["far.json"]})
    for player, is_known in ((1, True), (2, False)):
        assert cli("view", file, "--player", player, "-o", "page.html").exit_code == 0
        with open("page.html", encoding="utf-8") as page:
            assert ("Sapling" in page.read()) == is_known
    assert "Sapling 1/4" in cli("explain", file).stdout


def test_the_environment_shows_what_the_view_does():
    env = pytest.importorskip("gamebatch.env")
    game = env.env(
        packs=["far.json"], decks=random_scenario(1, DEALT, ["Lord Royce"], packs=["far.json"]), max_moves=150
    )
    game.reset(seed=1)
    rng = Random(1)
    for _ in game.agent_iter():
        seen, _, terminated, truncated, _ = game.last()
        for player in (1, 2):
            view = gamebatch.player_view(game.game_state(), player)
            assert (
                game.observe(f"player_{player}")["observation"]
                == game.encoder.observe(view, [])["observation"]
            ).all()
        game.step(None if terminated or truncated else rng.choice(seen["action_mask"].nonzero()[0].tolist()))
