import json
import tomllib
from pathlib import Path

import pytest

from gamebatch.games.gwentstone.game import GAME
from gamebatch.kit import Options
from tests.diagnosing import ALL_FAULTS, graded_files, is_caught
from tests.faulty_engines import InProcess, edited, fault
from tests.support import write

# One fault in each ability: a piece of the naive engine, and what replaces it.
IN_ONE_ABILITY = {
    "ability-the-ripper": ('target["attackDamage"] - 2)', 'target["attackDamage"] - 1)'),
    "ability-miraj": ('if user["name"] == "Miraj"', "if False"),
    "ability-the-cursed-one": ('if user["name"] == "The Cursed One"', "if False"),
    "ability-disciple": ('target["health"] += 2', 'target["health"] += 3'),
    "hero-lord-royce": ('minion["frozen"] = True  # 4.7', "pass"),
    "hero-empress-thorina": ('victim["health"] = 0', "pass"),
    "hero-king-mudface": ('minion["health"] += 1', 'minion["health"] += 2'),
    "hero-general-kocioraw": ('minion["attackDamage"] += 1', "pass"),
    "environment-firestorm": ('minion["health"] -= 1', "pass"),
    "environment-winterfell": ('minion["frozen"] = True  # 4.12', "pass"),
    "environment-heart-hound": ("mirror.append(row.pop(row.index(stolen)))", "pass"),
}
LEFT_OVER = {
    "a static turn counter": (
        "        if self.turn == self.first:\n",
        "        Game.turns = getattr(Game, 'turns', 0) + 1\n        if Game.turns % 2 == 0:\n",
    ),
    "cards are not copied": (
        "map(fresh, deck)",
        "[card.update(frozen=False, spent=False) or card for card in deck]",
    ),
}
LADDERS = [(edition, seed) for edition in ("lite", "classic") for seed in (0, 1)]


def ladder_of(edition, seed):
    """Each file's topic and text, and the naive model's output for it."""
    topics = {topic.name: topic for topic in GAME.with_options(Options(edition)).tester().topics(False)}
    return [(topics[name.split("_")[1]], *file) for name, file in graded_files(edition, seed).items()]


def passes(play, text, expected):
    try:
        return play(json.loads(text)) == expected
    except (IndexError, AssertionError):
        return False


def engine_with(old, new):
    return InProcess(edited(fault(old, new, ""))).play


def topics_in(folder):
    return {path.name.split("_")[1] for path in Path(folder, "input").iterdir()}


@pytest.mark.parametrize(("edition", "seed"), LADDERS)
def test_the_ladder_catches_every_faulty_engine(edition, seed):
    faults = {name: each for name, each in ALL_FAULTS.items() if each.edition in ("lite", edition)}
    # One engine breaks a rule that only the lite edition has.
    faults.pop("Royce misses the fifth minion" * (edition == "classic"), None)
    assert [name for name in faults if not is_caught(InProcess(edited(faults[name])), edition, seed)] == []


@pytest.mark.parametrize(("edition", "seed"), LADDERS)
def test_a_fault_in_one_ability_fails_its_topic_and_keeps_70_percent(edition, seed):
    files = ladder_of(edition, seed)
    for name, (old, new) in IN_ONE_ABILITY.items():
        if edition == "lite" and name.startswith("environment"):
            continue
        play = engine_with(old, new)
        failed = [topic for topic, *file in files if not passes(play, *file)]
        own = {
            topic.name
            for topic in failed
            if not topic.name.startswith(("refusals", "long", "stealing", "combinations"))
        }
        assert own == {name}
        assert sum(topic.points for topic in failed) <= 0.3 * sum(file[0].points for file in files), name


@pytest.mark.parametrize(("edition", "seed"), LADDERS)
@pytest.mark.parametrize("name", LEFT_OVER)
def test_what_a_game_leaves_behind_fails_several_games(name, edition, seed):
    play = engine_with(*LEFT_OVER[name])
    failed = {topic.name for topic, *file in ladder_of(edition, seed) if not passes(play, *file)}
    assert failed - {"long-games"} == {"several-games"}


def test_a_game_in_which_nothing_freezes_reaches_every_goal(cli):
    write("calm.json", {"formatVersion": 1, "name": "calm", "settings": {"commandsOff": ["useHeroAbility"]}})
    said = cli("generate", "--out", "s", "--graded", "--pack", "calm.json").stdout.split()
    assert said[-4] == said[-2]


def test_early_topics_use_only_the_moves_that_they_need():
    moves = {}
    for topic, text, expected in ladder_of("classic", 0):
        commands = {action["command"] for game in json.loads(text)["games"] for action in game["actions"]}
        moves.setdefault(topic.name, set()).update(name for name in commands if not name.startswith("get"))
        if not topic.name.startswith(("refusals", "tanks", "long", "combinations")):
            assert not any("error" in entry for entry in expected)
    assert moves["start"] == set()
    assert moves["placing"] == {"endPlayerTurn", "placeCard"}
    assert moves["attacking"] == {"endPlayerTurn", "placeCard", "cardUsesAttack"}
    assert moves["ability-miraj"] == {"endPlayerTurn", "placeCard", "cardUsesAbility"}


@pytest.mark.parametrize("flags", [(), ("--edition", "classic")])
def test_the_written_suite_reaches_every_goal_and_passes(cli, flags):
    said = cli("generate", "--out", "s", "--graded", *flags).stdout.split()
    assert said[-4] == said[-2]
    assert f"{said[-4]} of {said[-2]}" in cli("coverage", "s").stdout
    assert json.loads(cli("coverage", "s", "--json").stdout)["openRulesTouched"] == []
    assert cli("check", "s").exit_code == 0


def test_each_card_of_a_pack_has_a_topic_and_the_settings_keep_their_lines(cli):
    card = {"name": "Mud Crab", "kind": "minion", "row": "back", "mana": 1, "attackDamage": 1, "health": 2}
    write("crabs.pack.json", {"formatVersion": 1, "name": "crabs", "cards": [card]})
    Path("s").mkdir()
    Path("s/gamebatch.toml").write_bytes(b'# Mine.\r\n[points]\r\n"01_start_*" = 9\r\n')
    result = cli("generate", "--out", "s", "--graded", "--pack", "crabs.pack.json", "--only", "start,card")
    assert "worth 24 points" in result.stdout, result.output
    assert topics_in("s") == {"start", "card-mud-crab"}
    text = Path("s/gamebatch.toml").read_bytes().decode()
    assert "# Mine.\r\n" in text
    assert tomllib.loads(text) == {
        "packs": ["packs/crabs.pack.json"],
        "points": {"01_start_*": 9, "15_card-mud-crab_*": 3},
    }
    assert cli("check", "s").exit_code == 0


def test_only_takes_topics_and_rules_and_says_what_it_leaves_out(cli):
    result = cli("generate", "--out", "s", "--graded", "--only", "start,4.4", "--only", "5.1")
    assert topics_in("s") == {"start", "ability-miraj", "placing", "refusals-placing"}
    assert "--only left out turns, attacking, " in result.stdout
    assert "--force" in cli("generate", "--out", "s", "--graded", "--only", "start").stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--graded", "--only", "4.99"), "The topics are start, turns, placing"),
        (("--graded", "--only", ""), "The rules are 1.1, 1.2"),
        (("--only", "start"), "--only needs --graded"),
        (("--graded", "--files", "30"), "--files does not go with --graded"),
        (("--graded", "--rules", "boats"), "has no topics"),
    ],
)
def test_what_cannot_be_done_is_refused_and_writes_nothing(cli, flags, message):
    result = cli("generate", "--out", "s", *flags)
    assert (result.exit_code, Path("s").exists()) == (2, False)
    assert message in result.stderr
