"""Cards of the kinds that other card games have: what they do, what they tell, and how they read."""

import pytest

import gamebatch
from tests.packs import Table, attack, card, choose, do, hit, on, pack
from tests.support import position, write

pytestmark = pytest.mark.usefixtures("cli")
CAST = {"command": "castSpell", "handIdx": 0}
PLAIN = card("Plain", mana=3)
RETURN = do("move", card="target", to="hand")


def spell(effect, aim="nothing"):
    return {"name": "Spell", "kind": "spell", "mana": 0, "ability": {"aim": aim, "effect": effect}}


def secret(name, *triggers):
    return {"name": name, "kind": "secret", "mana": 0, "triggers": list(triggers)}


def crowded(effect):
    """Both back rows are full, and each hand, deck and graveyard holds a minion of the back row."""
    write("pack.json", pack(PLAIN, spell(effect)))
    full, one = ["Plain"] * 5, ["Plain"]
    scenario = position(table=[full, [], [], full], hands=[["Spell", "Plain"], one], graveyards=[one, one])
    decks = {key: {"decks": [one]} for key in ("playerOneDecks", "playerTwoDecks")}
    return gamebatch.create_game(scenario | decks | {"packs": ["pack.json"]})


@pytest.mark.parametrize("verb", ["move", "create"])
@pytest.mark.parametrize(
    ("zone", "player", "knowers"),
    [
        ("deck", "you", []),
        ("enemyDeck", "you", []),
        ("enemyDeck", "opponent", []),
        ("enemyHand", "you", [2]),
        ("enemyHand", "opponent", [2]),
        ("hand", "opponent", [1]),
        ("hand", "you", [1]),
        ("enemyGraveyard", "you", [1]),
    ],
)
def test_a_card_with_no_room_is_named_only_to_those_who_know_it(verb, zone, player, knowers):
    events = gamebatch.apply(crowded(do(verb, card=zone, to="table", player=player)), CAST).events
    (event,) = (event for event in events if event["event"] == "noRoom")
    assert event.get("seenBy", [event["player"]]) == knowers


@pytest.mark.parametrize("asks", [False, True])
def test_only_the_cost_of_a_buff_follows_a_returned_minion(asks):
    buff = do("buff", target="target", cost=-2, attack=4)
    step = spell([RETURN, do("may", then=buff) if asks else buff], "friendlyMinion")
    table = Table(PLAIN, step, table=[[], [], [], ["Plain"]], hands=[["Spell"], []], mana=[3, 0])
    table.play({"command": "castSpellOnMinion", "handIdx": 0, "cardAttacked": {"x": 3, "y": 0}})
    table.play(*([choose("yes")] if asks else []), {"command": "placeCard", "handIdx": 0})
    assert (table.side("mana"), table.row(3, "attackDamage")) == ([2, 0], [1])


@pytest.mark.parametrize("leaving", [do("discard", card="chosen"), do("move", card="chosen", to="graveyard")])
def test_a_buff_misses_a_card_that_has_gone(leaving):
    effect = do("choose", then=[leaving, do("buff", target="chosen", attack=1)], **{"from": "hand"})
    table = Table(PLAIN, spell(effect), hands=[["Spell", "Plain"], []])
    assert "attached" not in [event["event"] for event in table.play(CAST, choose(0))]


@pytest.mark.parametrize("removal", [do("move", card="subject", to="hand"), do("destroy", target="subject")])
def test_an_attacker_that_is_removed_first_attacks_nobody(removal):
    trap = secret("Trap", on("wouldAttack", removal, of="enemyMinion"))
    thorn = card("Thorn", on("attacked", hit("enemyHero")))
    table = Table(PLAIN, trap, thorn, table=[["Thorn"], [], [], ["Plain"]], secrets=[[], ["Trap"]])
    table.play(attack({"x": 3, "y": 0}, {"x": 0, "y": 0}))
    assert (table.row(3), table.row(0, "health"), table.side("health")) == ([], [5], [30, 30])


def test_it_in_a_plain_amount_points_to_for_each():
    with pytest.raises(Exception, match='use "forEach" and "each"'):
        Table(spell(hit("minions", "it.attack")))
