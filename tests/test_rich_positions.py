"""Graveyards, modifiers and attached effects in positions, queries, `explain` and `play`."""

import json

import pytest

from gamebatch.kit import Options
from gamebatch.replay.loading import load_settled
from gamebatch.replay.loop import opening_state
from tests.rich_positions import ATTACK, BOLT, BUSY, END, command, scenario
from tests.support import write


@pytest.fixture
def answers(cli):
    def answers(setup, *actions):
        result = cli("run", write("game.json", scenario(setup, *actions)))
        assert result.exit_code == 0, result.output
        return [entry.get("output", entry.get("error")) for entry in json.loads(result.stdout)]

    return answers


def details(x, y):
    return command("getMinionDetails", x=x, y=y)


def test_auras_and_effects_apply_from_the_start_and_a_buff_ends(answers):
    before, costs, after = answers(
        BUSY, details(2, 1), command("getCostsInHand", playerIdx=1), END, details(2, 1)
    )
    assert (before["attackDamage"], before["base"]["attack"], before["modifiers"]["attack"]) == (5, 2, 3)
    assert before["keywords"] == ["doubleAttack"]
    assert before["effects"] == [
        {"card": "War Crier", "owner": 1, "attack": 2, "until": "turnEnd", "times": 1}
    ]
    assert costs == [2, 1, 3]
    assert (after["attackDamage"], after["effects"]) == (3, [])


def test_a_silenced_tank_guards_nothing_and_a_set_secret_fires(answers):
    hero, buried = command("getPlayerHero", playerIdx=2), command("getPlayerGraveyard", playerIdx=2)
    hero, buried = answers(BUSY, ATTACK, hero, buried)
    assert (hero["health"], [card["name"] for card in buried]) == (30, ["Tripwire"])


def test_effects_belong_to_whoever_would_have_attached_them_and_secrets_are_not_named(answers):
    (effects,) = answers(BUSY, command("getAttachedEffects"))
    assert effects[2:] == [
        {"card": "Hailstorm", "owner": 1, "until": "roundStart", "times": 2, "on": {"row": 1}},
        {"card": "Fuse Lighter", "owner": 1, "until": "yourTurnStart", "times": 2, "on": {"playerIdx": 1}},
        {"secret": True, "owner": 2, "on": {"playerIdx": 2}},
    ]


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        ({"playerEffects": [["Hailstorm"], []]}, "its effect goes on a row"),
        ({"playerEffects": [["Tripwire"], []]}, 'goes under "secrets"'),
        ({"secrets": [["Goliath"], []]}, "cannot be set as a secret"),
        ({"table": [[], [], [{"name": "Goliath", "buffs": [{"until": "turnEnd"}]}], []]}, "changes nothing"),
        ({"table": [[], [], [{"name": "Goliath", "wounds": 99}], []]}, "no health"),
        ({"rowEffects": [[{"card": "Hailstorm", "which": 1}], [], [], []]}, "has 1 effect for a row"),
    ],
)
def test_a_wrong_position_says_why(cli, setup, cause):
    result = cli("run", write("game.json", scenario(setup)))
    assert (result.exit_code, cause in result.output) == (2, True), result.output


def test_explain_words_and_draws_it_all(cli):
    told = cli("explain", write("game.json", scenario(BUSY, ATTACK, BOLT, END))).stdout
    for text in (
        "Twin Blade's attack is cancelled",
        "player 1 casts Ember Bolt at Marsh Leech",
        "War Crier's effect on Twin Blade ends",
        "on row 1: Hailstorm for 2 more round starts",
        "graveyard: Sentinel, Berserker",
        "Pack Wolf 2/1 (1 mana, printed 2)",
        "Twin Blade 5/3 (+3/+0) doubleAttack",
    ):
        assert text in told


def test_play_words_moves_and_cards_and_keeps_the_bots_secrets(cli):
    typed = "help grave tender\ngetPlayerSecrets 2\ngetCostsInHand 2\ngetAttachedEffects\n"
    result = cli("play", write("game.json", scenario(BUSY)), "--against", "random", stdin=typed)
    for text in ("Attack Goliath with Twin Blade", "Cast Hailstorm at the enemy back row", "a secret"):
        assert text in result.stdout
    assert "\nEmber Bolt: " in result.stdout
    assert "Grave Tender (1/2 minion, back row, 5 mana): " in result.stdout
    assert "Tripwire" not in result.output
    assert "Curio Dealer" not in result.output


def test_a_written_position_is_saved_whole(cli):
    loaded = load_settled(str(write("game.json", scenario(BUSY))), Options())
    game = loaded.rules
    saved = game.save(opening_state(loaded, 0))
    _, restored = game.restore(json.loads(json.dumps(saved)), Options())
    assert game.save(restored) == saved
    assert restored.minion((0, 0)).keywords == {"cannotAttack"}


def test_a_plain_game_has_no_new_queries(cli):
    result = cli("run", write("game.json", scenario({}, command("getAttachedEffects"), packs=())))
    assert "unknown command" in result.output


def test_a_plug_in_keeps_a_command_of_the_same_name(cli, tmp_path):
    plugin = tmp_path / "own.py"
    plugin.write_text(
        "from gamebatch import plugin\n"
        "@plugin.command('getAttachedEffects')\n"
        "class GetAttachedEffects(plugin.Query):\n"
        "    def answer(self, game):\n"
        "        return 'mine'\n"
    )
    result = cli("run", write("game.json", scenario(BUSY, command("getAttachedEffects"))), "--plugin", plugin)
    assert json.loads(result.stdout)[0]["output"] == "mine"
