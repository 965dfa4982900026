"""A game with packs reaches other engines: plain files, suites that move, and a page of its rules."""

import json
import re
import shutil
import sys
import tomllib
from pathlib import Path

import pytest

from gamebatch.games.gwentstone.engine.ruleset import Settings
from gamebatch.games.gwentstone.view.rules_page import changed_phrases, phrase
from tests.rules.far_cards import far_pack
from tests.support import ROOT, read, write

PAGE = (ROOT / "docs" / "rules.md").read_text(encoding="utf-8")
BLANK = {"kind": "minion", "row": "back", "mana": 0, "attackDamage": 1, "health": 9}
BLOW = {"do": "damage", "amount": 1, "target": {"from": "enemyMinions", "random": 2}}
GAMBLER = BLANK | {"name": "Gambler", "triggers": [{"on": "placed", "effect": BLOW}]}


def pack(*cards, file="mine.json", **settings):
    write(
        file,
        {"formatVersion": 1, "name": "mine", "cards": list(cards)}
        | ({"settings": settings} if settings else {}),
    )
    return file


def goals(cli):
    groups = json.loads(cli("coverage", "s", "--json").stdout)["groups"].values()
    return {goal for group in groups for goal in group["reached"] + group["missed"]}


def test_a_suite_is_plain_keeps_its_settings_and_can_be_moved(cli):
    Path("s").mkdir()
    Path("s/gamebatch.toml").write_text('# Ours.\npacks = [\n  # none ]\n]\nref = "{name}_ref.json"\n')
    assert cli("generate", "--out", "s", "--pack", pack(GAMBLER), "--files", 2).exit_code == 0
    for path in Path("s/input").iterdir():
        assert list(read(path)) == ["playerOneDecks", "playerTwoDecks", "games"]
        assert not re.search("choose|getChoice|castSpell", path.read_text())
    assert not any(goal.startswith(("5.7", "5.8", "5.9")) for goal in goals(cli))
    Path("mine.json").unlink()
    shutil.move("s", "moved")
    settings = Path("moved/gamebatch.toml").read_text()
    assert tomllib.loads(settings) == {"packs": ["packs/mine.pack.json"], "ref": "{name}_ref.json"}
    assert settings.startswith("# Ours.\n")
    assert cli("check", "moved", "--strict").exit_code == 0
    file = "moved/input/lite_0_000.json"
    assert json.loads(cli("run", file).stdout) == read("moved/ref/lite_0_000_ref.json")
    assert cli("explain", file).exit_code == cli("view", file, "-o", "page.html").exit_code == 0


def test_a_changed_pack_replaces_the_suites_copy_only_with_force(cli):
    cli("generate", "--out", "s", "--pack", pack(GAMBLER), "--files", 1)
    again = ("generate", "--out", "s", "--pack", pack(GAMBLER | {"row": "front"}), "--files", 1)
    assert "--force" in cli(*again, "--seed", 1).stderr
    assert cli(*again, "--force").exit_code == cli("check", "s").exit_code == 0
    assert read("s/packs/mine.pack.json") == read("mine.json")


def test_a_suite_says_that_it_needs_its_plugin(cli):
    Path("extra.py").write_text(
        'from gamebatch import plugin\n\n\n@plugin.command("getSeven")\nclass GetSeven(plugin.Query):\n'
        '    """Seven."""\n\n    def answer(self, game):\n        return 7\n'
    )
    assert "--plugin extra.py" in cli("generate", "--out", "s", "--plugin", "extra.py", "--files", 2).stdout
    assert "--plugin extra.py" in Path("s/gamebatch.toml").read_text()
    assert cli("check", "s").exit_code != 0
    assert cli("check", "s", "--plugin", "extra.py").exit_code == 0


def test_goals_follow_the_house_rules(cli):
    cards = BLANK | {"name": "Disciple", "replaces": True}, BLANK | {"name": "Wisp", "token": True}
    file = pack(*cards, rowSize=3, maxRoundMana=4, heroHealth=70, commandsOff=["useHeroAbility"])
    assert cli("generate", "--out", "s", "--pack", file, "--files", 3).exit_code == 0
    found = goals(cli)
    assert {"a round past 4", "5.1.3", "4.5"} <= found
    assert not {"5.5.1", "4.8", "4.6 on itself", "5.3.3", "5.2.3", "Wisp is placed"} & found
    assert not any(re.search("Wisp|useHeroAbility", path.read_text()) for path in Path("s/input").iterdir())


def picks_by_the_page(seed, version, candidates, count):
    """Section 8 of the rules, and nothing of the engine's."""
    word = 2**64
    if version == 1:
        seed ^= 0x9E3779B97F4A
    else:
        z = (seed + 0x9E3779B97F4A7C15) % word
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % word
        z = (z ^ z >> 27) * 0x94D049BB133111EB % word
        seed = z ^ z >> 31
    state, left, picked = (seed ^ 0x5DEECE66D) % 2**48, list(candidates), []
    while len(picked) < count:
        state = (state * 0x5DEECE66D + 11) % 2**48
        draw, n = state >> 17, len(left)
        pick = (n * draw) >> 31 if n.bit_count() == 1 else draw % n
        if n.bit_count() == 1 or draw - pick + n - 1 < 2**31:
            picked.append(left.pop(pick))
    return sorted(picked)


def gamble(seeds, version):
    """Player two places five minions, and then the Gambler hurts two of them."""
    end, place = {"command": "endPlayerTurn"}, {"command": "placeCard", "handIdx": 0}
    actions = [*[end, place, end] * 5, place, {"command": "getCardsOnTable"}]
    heroes = {"playerOneHero": "King Mudface", "playerTwoHero": "King Mudface"}
    file = {
        "formatVersion": version,
        "packs": [pack(GAMBLER)],
        "playerOneDecks": {"decks": [["Gambler"]]},
        "playerTwoDecks": {"decks": [[{"name": "Sentinel", "mana": 0, "health": 9}] * 5]},
        "games": [{"startGame": heroes | {"shuffleSeed": seed}, "actions": actions} for seed in seeds],
    }
    write("gamble.json", file)


def hurt(result):
    tables = [entry["output"] for entry in json.loads(result.stdout)]
    return [[y for y, card in enumerate(table[0]) if card["health"] == 8] for table in tables]


@pytest.mark.parametrize("version", [1, 2])
def test_random_picks_are_as_the_page_says_and_an_export_has_the_fair_ones(cli, version):
    seeds = [0, 1, -7, 123456789, 2**31 - 1, -(2**31)]
    gamble(seeds, version)
    written, plain = ([picks_by_the_page(seed, each, range(5), 2) for seed in seeds] for each in (version, 2))
    assert hurt(cli("run", "gamble.json")) == written
    said = cli("export", "gamble.json", "-o", "plain.json").stderr
    assert hurt(cli("run", "plain.json", "--pack", "mine.json")) == plain
    assert "--pack mine.json" in said
    assert said.count("random picks go another way") >= sum(
        a != b for a, b in zip(written, plain, strict=True)
    )
    assert ("random picks" in said) == (version == 1)


def test_a_wrong_spell_is_blamed_and_shrunk_to_a_plain_file(cli):
    wrong = read(ROOT / "cards" / "arcana.json")
    next(card for card in wrong["cards"] if card["name"] == "Ember Bolt")["ability"]["effect"]["amount"] = 2
    write("wrong.json", wrong)
    end = {"command": "endPlayerTurn"}
    bolt = {"command": "castSpellOnMinion", "card": "Ember Bolt", "cardAttacked": "Goliath"}
    actions = [{"command": "placeCard", "card": "Goliath"}, *[end] * 6, bolt, {"command": "getCardsOnTable"}]
    deck = [{"name": "Goliath", "mana": 1, "health": 9}, "Tripwire", "Ember Bolt", "Pack Wolf"]
    start = {"playerOneHero": "King Mudface", "playerTwoHero": "King Mudface", "shuffle": False}
    decks = {"playerOneDecks": {"decks": [deck]}, "playerTwoDecks": {"decks": [deck]}}
    write("bolt.json", decks | {"packs": ["arcana"], "games": [{"startGame": start, "actions": actions}]})
    engine = f'"{sys.executable}" -m gamebatch run {{input}} --pack "{Path("wrong.json").resolve()}"'
    result = cli(
        "shrink", "bolt.json", "--engine", engine, "-o", "small.json", "--max-runs", 6, "--timeout", 60
    )
    assert "castSpellOnMinion has the wrong effect" in result.stdout
    assert "--pack arcana" in result.stdout
    assert "packs" not in read("small.json")
    assert len(read("small.json")["games"][0]["actions"]) < len(actions)
    assert cli("run", "small.json", "--pack", "arcana").exit_code == 0


def test_a_game_with_every_part_prints_the_whole_page(cli):
    packs = ("expansion", "arcana", ROOT / "packs" / "refusals.json", write("far.json", far_pack()))
    printed = cli("rules", *(word for each in packs for word in ("--pack", each))).stdout
    rules, cards = printed.split("\n## The cards of this game\n")
    unlinked = re.sub(r"\[([^\]]+)\]\([\w-]+\.md.*?\)", r"\1", PAGE)
    assert re.sub("This game is played in.*\n\n", "", rules) == unlinked
    assert "| Ember Bolt | spell | 2 |" in cards


def test_the_plain_game_prints_only_what_it_needs(cli):
    lite, classic = cli("rules", "--edition", "lite").stdout, cli("rules").stdout
    assert "| 5.6.4 |" in classic
    assert "| 5.5.4 |" in lite
    assert not re.search(r"\| (5\.6|4\.11)|### `useEnv", lite)
    assert not re.search(r"\| 5\.[789]|## 9|## 10|### Random|### `choose|### `cast", classic)


def test_every_number_that_can_change_is_found_in_the_page():
    changed = list(changed_phrases(Settings(1, 2, 3, 4, 5, 6, 7)))
    assert len(changed) == 7
    assert [usual for usual, _ in changed if not phrase(usual).search(PAGE)] == []


def test_the_page_has_the_house_rules_and_keeps_their_text_as_text(cli):
    settings = {
        "rowSize": 7,
        "heroHealth": 12,
        "messages": {"5.1.2": "No <b>gold</b> | `here`", "3.4.1": 'One "wins".'},
        "checkOrder": {"placeCard": ["5.1.3", "5.1.2", "5.1.1"]},
        "commandsOff": ["useHeroAbility"],
    }
    cards = BLANK | {"name": "Sentinel", "replaces": True}, BLANK | {"name": "*Star* [x]"}
    page = cli("rules", "--pack", pack(*cards, **settings)).stdout
    assert "room for 7 minions" in page
    assert "each hero has 12 health" in page
    assert r"| No \<b\>gold\</b\> \| \`here\` |" in page
    assert r'{"gameEnded": "One \"wins\"."}' in page
    assert page.index("| 5.1.3 |") < page.index("| 5.1.2 |") < page.index("| 5.1.1 |")
    assert "| 4.1 | Berserker |" in page
    assert page.count("Replaced") == 1
    assert r"| \*Star\* \[x\] |" in page
    assert not re.search(r"five minions|\| 5\.5|### `useHeroAbility", page)


def test_another_game_prints_what_it_declares(cli):
    page = cli("rules", "--rules", "boats").stdout
    assert "has no written rules" in page
    assert "## Refusals" in page
