"""Rules 5.8, 5.9 and section 10. A made-up card is a 1/5 of the back row unless it says otherwise."""

import pytest

import gamebatch
from tests.packs import END, Table, attack, card, do, hit, on, place

pytestmark = pytest.mark.usefixtures("cli")
PLAIN, FOE = card("Plain"), card("Foe")
CANCEL = do("cancel")
CAST = {"command": "castSpell", "handIdx": 0}


def spell(effect, aim="nothing", mana=0, name="Spell"):
    return {"name": name, "kind": "spell", "mana": mana, "ability": {"aim": aim, "effect": effect}}


def aura(name, target, **changes):
    return card(name, auras=[{"target": target, **changes}])


def named(name, group="minions"):
    return {"from": group, "where": f"it.name == '{name}'"}


def game(*cards, own=(), enemy=(), hand=()):
    return Table(PLAIN, FOE, *cards, table=[list(enemy), [], [], list(own)], hands=[list(hand), []])


def after(effect, *cards, **position):
    """The game once a spell with this effect has been cast."""
    table = game(spell(effect), *cards, hand=["Spell"], **position)
    table.play(CAST)
    return table


def stats(table, x=3):
    return list(zip(table.row(x, "attackDamage"), table.row(x, "health"), strict=True))


def refusal(table, move):
    return gamebatch.apply(table.state, move).refusal.rule


def at(x):
    return {"command": "castSpellOnMinion", "handIdx": 0, "cardAttacked": {"x": x, "y": 0}}


def aimed(aim, mana=0, held="Spell"):
    return game(spell(hit("enemyHero"), aim, mana), own=["Plain"], enemy=["Foe"], hand=[held])


def test_5_8_a_spell_is_paid_for_and_ignores_tanks():
    bolt = spell(hit("target", 2), "enemyMinion", mana=2)
    table = Table(FOE, bolt, table=[["Foe"], ["Goliath"], [], []], hands=[["Spell"], []], mana=[3, 0])
    table.play(at(0))
    assert (table.row(0, "health"), table.side("mana")) == ([3], [1, 0])


def test_5_8_1_a_minion_is_no_spell():
    assert refusal(aimed("nothing", held="Plain"), CAST) == "5.8.1"


def test_5_8_2_the_aim_comes_before_the_mana():
    assert refusal(aimed("enemyMinion", mana=1), CAST) == "5.8.2"


def test_5_8_3_the_mana_comes_before_the_side():
    assert refusal(aimed("enemyMinion", mana=1), at(3)) == "5.8.3"


def test_5_8_4_a_hostile_spell_at_a_friend():
    assert refusal(aimed("enemyMinion"), at(3)) == "5.8.4"


def test_5_8_5_a_friendly_spell_at_an_enemy():
    assert refusal(aimed("friendlyMinion"), at(0)) == "5.8.5"


def test_5_9_1_a_spell_is_not_placed():
    assert refusal(aimed("nothing"), place("Spell")) == "5.9.1"


def test_5_9_2_an_untargetable_minion():
    table = game(card("Shy", keywords=["untargetable"]), own=["Plain"], enemy=["Shy"])
    assert refusal(table, attack("Plain", "Shy")) == "5.9.2"


def test_5_9_3_a_minion_that_cannot_attack():
    table = game(card("Wall", keywords=["cannotAttack"]), own=["Wall"], enemy=["Foe"])
    assert refusal(table, attack("Wall", "Foe")) == "5.9.3"


def test_10_1_the_dead_are_buried_in_order_and_come_back_summoned():
    back = do("move", card={"from": "graveyard", "last": 1}, to="table")
    greeter = card("Greeter", on("placed", do("mana", amount=1)), on("summoned", do("mana", amount=10)))
    table = after([do("destroy", target="minions"), back], greeter, own=["Plain", "Greeter"], enemy=["Foe"])
    assert (table.row(3), table.side("mana")) == (["Greeter"], [10, 0])


def test_10_2_the_next_step_sees_a_new_aura():
    effect = [do("summon", card="Flag"), hit("enemyHero", "sum(friendlyMinions, it.attack)")]
    table = after(effect, aura("Flag", "neighbours", attack=3), own=["Plain"])
    assert table.side("health") == [30, 30 - (1 + 3) - 1]


def test_10_2_a_buff_before_the_fact_counts_for_that_damage():
    tough = card("Tough", on("wouldBeDamaged", do("buff", target="self", health=2)))
    assert stats(after(hit("minions", 6), tough, own=["Tough"])) == [(1, 5 + 2 - 6)]


def test_10_3_auras_that_read_each_other_apply_oldest_first():
    cards = aura("A", "self", attack="neighbours.attack"), aura("B", "self", attack="neighbours.attack")
    table = game(*cards, own=["A", "B"])
    table.play(END, END)
    assert table.row(3, "attackDamage") == [1 + 1, 1 + 2]


def test_10_4_a_damaged_minion_dies_when_its_aura_ends():
    effect = [
        hit(named("Plain"), 6),
        do("mana", amount="count(minions)"),
        do("destroy", target=named("Flag")),
    ]
    table = after(effect, aura("Flag", "neighbours", health=2), own=["Plain", "Flag"])
    assert (table.side("mana"), table.row(3)) == ([2, 0], [])


def test_10_5_silence_leaves_damage_and_the_auras_of_others():
    loud = card("Loud", on("turnEnd", hit("enemyHero")))
    it = named("Loud")
    effect = [do("buff", target=it, attack=4), hit(it, 2), do("silence", target=it)]
    table = after(effect, loud, aura("Flag", "neighbours", attack=1), own=["Loud", "Flag"])
    table.play(END)
    assert (stats(table)[0], table.side("health")) == ((2, 3), [30, 30])


def test_10_6_a_buff_outlasts_the_triggers_of_its_moment():
    sting = card("Sting", on("turnEnd", hit("enemyHero", "self.attack")))
    table = after(do("buff", target="minions", attack=2, until="turnEnd"), sting, own=["Sting"])
    table.play(END)
    assert (table.side("health"), stats(table)) == ([30, 27], [(1, 5)])


def test_10_7_once_is_used_only_when_its_condition_holds():
    picky = card("Picky", on("wouldBeDamaged", CANCEL, once=True) | {"if": "amount > 1"}, health=9)
    table = after([hit("minions", 1), hit("minions", 4), hit("minions", 2)], picky, own=["Picky"])
    assert stats(table) == [(1, 9 - 1 - 2)]


@pytest.mark.parametrize(("own", "taken"), [(["Twice", "Less"], 3 * 2 - 1), (["Less", "Twice"], (3 - 1) * 2)])
def test_10_8_replacements_apply_oldest_first(own, taken):
    twice = card("Twice", on("wouldBeDamaged", do("change", amount="amount * 2"), of="ownHero"))
    less = card("Less", on("wouldBeDamaged", do("change", amount="amount - 1"), of="anyone"))
    assert after(hit("ownHero", 3), twice, less, own=own).side("health") == [30 - taken, 30]


def test_10_8_two_that_pass_damage_to_each_other_end():
    passer = card("Pass", on("wouldBeDamaged", [CANCEL, hit("neighbours", "amount")]))
    table = after(hit({"from": "minions", "first": 1}, 2), passer, own=["Pass", "Pass"])
    assert table.row(3, "health") == [3, 5]


def test_10_8_a_cancelled_destruction_leaves_one_health():
    cat = card("Cat", on("wouldDie", CANCEL))
    assert stats(after(do("destroy", target="minions"), cat, own=["Cat"])) == [(1, 1)]


def test_10_9_death_triggers_see_neither_the_dead_nor_their_auras():
    last = card("Last", on("died", hit("enemyHero", "sum(minions, it.attack)")))
    cards = last, aura("Flag", "minions", attack=5), card("Big", health=9)
    table = after(hit("minions", 5), *cards, own=["Last", "Flag", "Big"])
    assert table.side("health") == [30, 29]


def test_10_10_a_secret_is_hidden_and_fires_once():
    trap = {"name": "Trap", "kind": "secret", "mana": 0}
    trap["triggers"] = [on("turnEnd", hit("enemyHero", 2), of="opponent")]
    table = game(trap, hand=["Trap"])
    table.play(CAST, END)
    (hidden,) = table.view["attached"]
    assert "Trap" not in str(hidden)
    table.play(END, END, END)
    assert table.side("health") == [30, 28]


def test_10_11_set_and_swap_write_the_base():
    it, flag = named("Plain"), aura("Flag", "neighbours", attack=2)
    table = after(do("set", target=it, stat="attack", amount=0), flag, own=["Plain", "Flag"])
    assert stats(table)[0] == (0 + 2, 5)
    swap = do("swap", target=it, stat="attack", withStat="health") | {"with": it}
    assert stats(after(swap, flag, own=["Plain", "Flag"]))[0] == (5 + 2, 1 + 2)


@pytest.mark.parametrize(
    ("taking", "kept"),
    [
        (do("steal", target="enemyMinions"), (3, 4)),
        (do("create", card="enemyMinions"), (3, 4)),
        ([do("move", card="enemyMinions", to="hand", player="you"), do("play", card="hand")], (1, 5)),
    ],
)
def test_10_12_what_a_stolen_copied_or_returned_minion_keeps(taking, kept):
    effect = [do("buff", target="minions", attack=2), hit("minions"), taking]
    assert stats(after(effect, enemy=["Foe"])) == [kept]


def test_10_12_a_transformed_minion_keeps_its_place_and_does_not_die():
    bomb = card("Bomb", on("died", hit("enemyHero")), health=2)
    table = after(do("transform", target=named("Bomb"), into="Foe"), bomb, own=["Bomb", "Plain"])
    assert (table.row(3), stats(table)[0], table.side("health")) == (["Foe", "Plain"], (1, 5), [30, 30])


@pytest.mark.parametrize(("asks", "health"), [(False, 30), (True, 29)])
def test_10_13_a_trigger_on_lethal_damage(asks, health):
    sore = card("Sore", on("damaged", hit("enemyHero"), evenIfDead=asks))
    assert after(hit("minions", 5), sore, own=["Sore"]).side("health") == [30, health]


def test_10_14_healing_stops_at_the_printed_health():
    glad = card("Glad", on("healed", do("mana", amount="amount + 10")))
    heal = do("heal", target="minions", amount=9)
    table = after([hit("minions", 2), heal, heal], glad, own=["Glad"])
    assert (stats(table), table.side("mana")) == ([(1, 5)], [12, 0])


def test_10_15_two_attacks_pass_an_untargetable_tank():
    cards = card("Twin", keywords=["doubleAttack"]), card("Shy", keywords=["untargetable", "tank"])
    table = game(*cards, own=["Twin"], enemy=["Shy", "Foe"])
    table.play(attack("Twin", "Foe"), attack("Twin", "Foe"))
    assert (table.row(0, "health"), refusal(table, attack("Twin", "Foe"))) == ([5, 3], "5.2.2")
