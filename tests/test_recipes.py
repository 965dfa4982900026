"""The recipes of docs/cards.md do what the page says, and `validate` and `cards` speak of packs rightly."""

import json

import pytest

import gamebatch
from gamebatch.documents.text import suggestion
from tests.packs import END, attack, card, choose, do, hit, on, pack, place
from tests.support import ROOT, position, read, write
from tests.test_docs import BLOCK

pytestmark = pytest.mark.usefixtures("cli")
PAGE = (ROOT / "docs" / "cards.md").read_text("utf-8").partition("## Trying a card")[0]
RECIPES = {file: body for _, _, file, body in BLOCK.findall(PAGE)}
DUMMY = {"name": "Berserker", "attackDamage": 3, "health": 9, "mana": 0}


def cast(name, at=None):
    aim = {"cardAttacked": at} if at else {}
    return {"command": "castSpellOnMinion" if at else "castSpell", "card": name, **aim}


def face(name):
    return {"command": "useAttackHero", "cardAttacker": name}


def seen(*moves, own=(), hand=(), enemy_hand=()):
    """What queries show after these moves. Each player starts with 9 mana, and the enemy with a 3/9."""
    for file, body in RECIPES.items():
        write(file, body)
    questions = [{"command": "getCardsOnTable"}, {"command": "getFrozenCardsOnTable"}]
    for command in ("getPlayerHero", "getPlayerMana", "getCardsInHand", "getPlayerDeck"):
        questions += [{"command": command, "playerIdx": player} for player in (1, 2)]
    setup = {"table": [[DUMMY], [], [], list(own)], "hands": [list(hand), list(enemy_hand)], "mana": [9, 9]}
    entries = gamebatch.run(position(*moves, *questions, **setup), packs=list(RECIPES))
    assert [entry for entry in entries if "error" in entry] == []
    table, frozen, *pairs = (entry["output"] for entry in entries)
    return {
        "enemy": [(minion["attackDamage"], minion["health"]) for minion in table[0]],
        "own": [(minion["attackDamage"], minion["health"]) for minion in table[3]],
        "frozen": len(frozen),
        "heroes": [hero["health"] for hero in pairs[:2]],
        "mana": pairs[2:4],
        "held": [[held["name"] for held in cards] for cards in pairs[4:]],
    }


FROST = {"command": "castSpellOnRow", "card": "Frost", "affectedRow": 0}
TRIALS = [
    ("own", [(1, 3)], [cast("Quake"), END], {"own": ["Nurse"], "hand": ["Quake"]}),
    ("heroes", [28, 29], [END, face("Berserker"), END, face("Tick")], {"own": ["Tick"]}),
    ("own", [(1, 3), (2, 3), (2, 3)], [], {"own": ["Captain", "Cat", "Cat"]}),
    ("mana", [9, 6], [END, cast("Smite")], {"own": ["Taxman"], "enemy_hand": ["Smite"]}),
    ("heroes", [30, 29], [cast("Dart"), choose(1)], {"hand": ["Dart"]}),
    ("mana", [5, 9], [cast("Quake")], {"own": ["Cat"], "hand": ["Quake"]}),
    ("heroes", [30, 30], [cast("Veto"), END, cast("Smite")], {"hand": ["Veto"], "enemy_hand": ["Smite"]}),
    ("enemy", [(3, 9), (1, 1)], [cast("Pit"), END, place("Cat")], {"hand": ["Pit"], "enemy_hand": ["Cat"]}),
    ("heroes", [27, 27], [cast("Spite"), END, face("Berserker")], {"hand": ["Spite"]}),
    ("heroes", [30, 30], [cast("Moat"), END, face("Berserker")], {"hand": ["Moat"]}),
    (
        "own",
        [(1, 1)] * 2,
        [cast("Moat"), END, attack("Berserker", "Hen")],
        {"own": ["Hen"], "hand": ["Moat"]},
    ),
    ("own", [(1, 1)], [cast("Quake"), cast("Raise")], {"own": ["Chick"], "hand": ["Quake", "Raise"]}),
    ("held", [["Berserker"], [], [], []], [cast("Sketch", "Berserker")], {"hand": ["Sketch"]}),
    ("held", [["Cat"], [], [], []], [cast("Filch")], {"hand": ["Filch"], "enemy_hand": ["Cat"]}),
    ("held", [[], [], [], ["Berserker"]], [cast("Banish", "Berserker")], {"hand": ["Banish"]}),
    ("own", [(2, 4)], [cast("Drill"), place("Cat")], {"hand": ["Drill", "Cat"]}),
    ("mana", [7, 9], [cast("Focus"), cast("Smite"), cast("Smite")], {"hand": ["Focus", "Smite", "Smite"]}),
    ("frozen", 1, [FROST, END, END, END], {"hand": ["Frost"]}),
    ("frozen", 0, [FROST, *[END] * 5], {"hand": ["Frost"]}),
    ("frozen", 0, [FROST, cast("Sun"), END], {"hand": ["Frost", "Sun"]}),
    ("enemy", [], [cast("Doom", "Berserker"), END, END], {"hand": ["Doom"]}),
    ("own", [(1, 1)], [END, attack("Berserker", "Turtle")], {"own": ["Turtle"]}),
    ("heroes", [30, 27], [face("Brute"), face("Cat")], {"own": ["Brute", "Cat"]}),
    ("own", [(2, 3)], [place("Whelp")], {"hand": ["Whelp", "Whelp"]}),
]


@pytest.mark.parametrize(("key", "wanted", "moves", "setup"), TRIALS)
def test_a_recipe_does_what_the_page_says(key, wanted, moves, setup):
    assert seen(*moves, **setup)[key] == wanted


def test_martyr_is_a_tank_once_damaged():
    seen(END, face("Berserker"), own=["Martyr"])
    with pytest.raises(AssertionError, match="Tank"):
        seen(cast("Quake"), END, face("Berserker"), own=["Martyr"], hand=["Quake"])


def test_the_recipes_raise_no_warning(cli):
    for file, body in RECIPES.items():
        write(file, body)
    assert "0 errors, 0 warnings" in cli("validate", *RECIPES).output


def test_each_arcana_card_has_a_scenario():
    for record in read(ROOT / "cards" / "arcana.json")["cards"]:
        file = read(ROOT / "input" / "arcana" / f"{record['name'].lower().replace(' ', '-')}.json")
        assert record["name"] in json.dumps(file["games"])


def test_a_discovery_offers_three_different_cards_and_no_token_or_hero():
    write("summon.json", RECIPES["summon.json"])
    offered = set()
    for seed in range(150):
        file = position(
            place("Curio Dealer"), {"command": "getChoice"}, hands=[["Curio Dealer"], []], mana=[3, 0]
        )
        file["games"][0]["startGame"]["shuffleSeed"] = seed
        (entry,) = gamebatch.run(file | {"formatVersion": 2}, packs=["arcana", "summon.json"])
        names = {option["name"] for option in entry["output"]["options"]}
        assert len(names) == 3
        offered |= names
    assert {"Hen", "Goliath", "Tripwire"} <= offered
    assert not offered & {"Chick", "Lord Royce", "Firestorm"}


@pytest.mark.parametrize(
    ("trigger", "warning"),
    [
        (on("died", do("heal", target="self", amount=1)), '"self" is dead by then'),
        (on("died", hit({"from": "subject"}), of="anyMinion"), '"subject" is dead by then'),
        (on("damaged", do("destroy", target="subject"), of="ownHero"), "acts only on minions"),
        (on("placed", do("set", target="heroes", stat="attack", amount=1)), "has no attack"),
        (on("placed", hit("minions", -2)), "its amount is -2"),
        (on("placed", hit({"from": "minions", "where": "'Golaith' == it.name"})), 'did you mean "Goliath"'),
        (on("placed", hit("minions", "count(hand, it.tags.Elf)")), 'no card has the tag "Elf"'),
    ],
)
def test_a_doubtful_effect_is_warned_of_and_passes_strict(cli, trigger, warning):
    write("pack.json", pack(card("A", trigger)))
    result = cli("validate", "--strict", "pack.json")
    assert (result.exit_code, warning in result.output, "1 warning" in result.output) == (0, True, True)


def test_different_amounts_read_differently_and_a_card_may_give_its_text(cli):
    amounts = ["min(round, 2) + 1", "min(round, 2 + 1)", "source.attack", "count(hand, it.mana > 2) - 1"]
    cards = [card(f"C{at}", on("damaged", hit("enemyHero", amount))) for at, amount in enumerate(amounts)]
    write("pack.json", pack(*cards, card("Own", on("died", hit("heroes")), text="Goes off.")))
    texts = [
        each["text"] for each in json.loads(cli("cards", "--json", "--pack", "pack.json").stdout)["cards"]
    ]
    assert len(set(texts[-5:])) == 5
    assert texts[-3].endswith("the attack of the card that dealt it.")
    assert texts[-2].endswith("that cost 3 or more) minus 1.")
    assert texts[-1] == "Goes off."


def test_a_stat_that_is_set_to_its_own_value_is_explained_as_staying(cli):
    miraj, sentinel = ({"name": name, "health": 1} for name in ("Miraj", "Sentinel"))
    trade = {"command": "cardUsesAbility", "cardAttacker": "Miraj", "cardAttacked": "Sentinel"}
    told = cli("explain", write("a.json", position(trade, table=[[sentinel], [], [miraj], []]))).stdout
    assert "Miraj's health stays at 1 [4.4]" in told
    assert "Sentinel's health stays at 1 [4.4]" in told


def test_only_a_close_word_is_suggested_and_otherwise_all_are_listed(cli):
    assert suggestion("heal", ["steal"]) == suggestion("delay", ["play"]) == ""
    assert "damage" in suggestion("dmg", ["damage"])
    write("pack.json", pack(card("A", on("placed", [do("delay"), hit("everybody")]))))
    output = cli("validate", "pack.json").output
    assert '"attach"' in output
    assert '"enemyMinions"' in output
