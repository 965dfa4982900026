"""Rules 11.4 to 11.14: the events that cards react to, and what changes the course of a game."""

import pytest

import gamebatch
from gamebatch import legal_actions
from tests.packs import END, attack, card, choose, do, hit, on, pack, place
from tests.rules.far_cards import RECIPES, Game, cast, face, rule, spell
from tests.support import position, write


def counting(event, **keys):
    """A minion that deals the enemy hero 1 damage for each such event."""
    return card("Counter", on(event, hit("enemyHero"), **keys))


def test_11_4_a_card_is_played_also_for_free_or_if_it_is_countered():
    veto = card("Veto", on("wouldCast", do("cancel"), of="opponent"))
    game = Game(
        counting("played"),
        card("Caster", on("cast", hit("enemyHero", 10)), on("afterCast", hit("enemyHero", 10))),
        veto,
        table=[["Veto"], [], [], ["Counter", "Caster"]],
        hands=[["Mill", "Trap", "Night Piper", "Pawn"], []],
    )
    game.play(cast("Mill"), cast("Trap"), place("Night Piper"), choose(0))
    assert game.side("health")[1] == 26


def test_11_4_a_discard_is_seen_by_its_player_and_by_the_card_itself():
    game = Game(
        card("Ember", on("discarded", do("create", card="self"), of="self")),
        table=[["Rag Picker"], [], [], ["Rag Picker"]],
        hands=[["Ember", "Drop"], []],
    )
    game.play(cast("Drop"))
    assert (game.row(0, "attackDamage"), game.row(3, "attackDamage")) == ([1], [2, 1])


def test_11_4_only_a_discard_by_an_effect_can_be_cancelled():
    clingy = card("Clingy", on("wouldDiscard", do("cancel"), of="self"))
    table, decks = [[], [], [], ["Rag Picker"]], (["Pawn", "Clingy", "Pawn"], [])
    game = Game(
        clingy, table=table, hands=[["Clingy", "Drop", "Study"], []], decks=decks, settings={"handLimit": 3}
    )
    game.play(cast("Drop"))
    assert game.row(3, "attackDamage") == [1]
    game.play(cast("Study"))
    assert (game.hand(), game.row(3, "attackDamage")) == (["Clingy", "Pawn", "Clingy"], [2])


@pytest.mark.parametrize("moves", [[cast("Study")], [END, END]], ids=["a spell", "a round"])
def test_11_5_a_card_acts_when_it_is_drawn(moves):
    game = Game(hands=[["Study", "Firecracker"], []], decks=(["Firecracker", "Pawn"], []))
    game.play(*moves)
    assert game.side("health") == [30, 28]


def test_11_5_fatigue_grows_with_each_draw_of_each_player():
    game = Game(RECIPES["Fatigue"], hands=[["Study"], []], decks=(["Pawn"], []))
    game.play(cast("Study"))
    assert game.side("health") == [30 - 1 - 2, 30]
    game.play(END, END)
    assert game.side("health") == [27 - 3, 30 - 1]


def test_11_5_a_draw_can_be_cancelled_and_mana_changed():
    miser = card(
        "Miser",
        on("wouldDraw", do("cancel"), of="opponent"),
        on("wouldGainMana", do("change", amount="amount * 3")),
    )
    healer = card("Healer", on("manaGained", hit("enemyHero", "amount")))
    table = [[], [], [], ["Miser", "Healer"]]
    game = Game(miser, healer, table=table, decks=(["Pawn"], ["Pawn"]), settings={"maxMana": 25})
    game.play(END, END)
    assert (game.side("handCount"), game.side("mana"), game.side("health")) == ([1, 0], [25, 22], [30, 25])


def test_11_6_after_a_spell_comes_after_its_choices_and_triggers():
    pick = do("choose", then=do("destroy", target="chosen"), **{"from": "enemyMinions"})
    game = Game(
        spell("Pick", pick),
        table=[["Brood Mother"], [], [], ["Scribe"]],
        hands=[["Pick"], []],
        decks=(["Pawn"], []),
    )
    assert game.triggered(cast("Pick")) == []
    assert game.triggered(choose(0)) == ["Brood Mother", "Scribe"]
    assert game.hand() == ["Pawn"]


def test_11_6_what_a_spell_brings_into_play_does_not_see_it():
    echo = spell("Echo", do("attach", triggers=[on("afterCast", hit("enemyHero"), once=True)]))
    game = Game(echo, hands=[["Echo", "Mill"], []])
    assert [game.named("damaged", cast(name)) for name in ("Echo", "Mill")] == [[], ["King Mudface"]]


def test_11_4_the_opponent_s_trigger_learns_of_a_secret_only_that_it_is_one():
    effect = do("may", then=[hit("enemyHero", "1 + card.mana"), do("create", card="card", to="hand")])
    spy = card("Spy", on("played", effect, of="opponent", **{"if": "card.kind == 'secret'"}))
    game = Game(spy, table=[["Spy"], [], [], []], hands=[[{"name": "Trap", "mana": 3}], []])
    game.play(cast("Trap"), choose(0))
    assert (game.side("health"), game.hand(2)) == ([29, 30], [])


def test_11_10_a_borrowed_minion_returns_to_its_lender_s_hand():
    sap = spell("Sap", do("move", card="target", to="hand"), "anyMinion")
    game = Game(sap, table=[["Wall"], [], [], []], hands=[["Charm", "Sap"], []])
    game.play(cast("Charm", "Wall"), cast("Sap", "Wall"))
    assert (game.hand(1), game.hand(2)) == ([], ["Wall"])


def test_11_6_a_trigger_knows_the_spell_and_its_target():
    copier = card("Copier", on("afterCast", do("create", card="card", to="hand"), **{"if": "target == self"}))
    game = Game(copier, table=[["Wall"], [], [], ["Copier"]], hands=[["Jab", "Jab"], []])
    game.play(cast("Jab", "Wall"), cast("Jab", "Copier"))
    assert game.hand() == ["Jab"]


def test_11_6_after_an_attack_the_damage_has_been_dealt():
    finisher = card("Finisher", on("afterAttack", do("may", then=hit("enemyHero", "target.health"))))
    game = Game(finisher, table=[["Wall"], [], [], ["Finisher"]])
    game.play(attack("Finisher", "Wall"), choose(0))
    assert game.side("health")[1] == 30 - 8


@pytest.mark.parametrize(
    ("effect", "event"),
    [
        (do("silence", target="target"), "silenced"),
        (do("steal", target="target"), "stolen"),
        (do("move", card="target", to="otherRow"), "moved"),
        (do("transform", target="target", into="Pawn"), "became"),
        (do("modify", target="target", stat="attack", amount=1), "changed"),
        (do("counter", target="target", type="red", amount=1), "countersChanged"),
        ([do("freeze", target="target"), do("ready", target="target")], "readied"),
        ([do("counter", target="target", type="ward", amount=1), hit("target")], "prevented"),
    ],
)
def test_11_6_what_happens_to_a_minion_can_be_reacted_to(effect, event):
    cards = counting(event, of="anyMinion"), spell("Do", effect, "anyMinion")
    game = Game(*cards, table=[["Wall"], [], [], ["Counter"]], hands=[["Do"], []])
    game.play(cast("Do", "Wall"))
    assert game.side("health")[1] == 29


@pytest.mark.parametrize(
    ("event", "verb"),
    [("wouldBeFrozen", "freeze"), ("wouldBeSilenced", "silence"), ("wouldBeHealed", "heal")],
)
def test_11_6_what_would_happen_to_a_minion_can_be_cancelled(event, verb):
    effect = do(verb, target="target", **({"amount": 2} if verb == "heal" else {}))
    cards = card("Proof", on(event, do("cancel"))), spell("Do", effect, "anyMinion")
    game = Game(*cards, table=[[{"name": "Proof", "wounds": 2}], [], [], []], hands=[["Do"], []])
    before = game.view["table"]
    assert game.named("cancelled", cast("Do", "Proof")) == ["Proof"]
    assert game.view["table"] == before


@pytest.mark.parametrize(
    ("first", "health"),
    [([], 24), ([cast("Hush", "Mourner")], 27), ([cast("Kill", "Mourner")], 27)],
    ids=["twice", "silenced", "dead"],
)
def test_11_7_death_triggers_fire_twice_while_the_mourner_has_its_text(first, health):
    game = Game(table=[[], [], ["Powder Keg"], ["Mourner"]], hands=[["Kill", "Kill", "Hush"], []])
    game.play(*first, cast("Kill", "Powder Keg"))
    assert game.side("health") == [health, health]


def test_11_7_only_a_friend_s_trigger_on_its_own_death_is_doubled_also_if_it_was_granted():
    game = Game(
        counting("died", of="anyMinion"),
        table=[["Powder Keg"], [], [], ["Mourner", "Counter", "Pawn"]],
        hands=[["Kill", "Kill", "Legacy"], []],
        decks=(["Wall"] * 3, []),
    )
    game.play(cast("Kill", "Powder Keg"), cast("Legacy", "Pawn"), cast("Kill", "Pawn"))
    assert (game.side("health"), game.hand()) == ([27, 25], ["Wall", "Wall"])


def test_11_7_a_card_that_dies_in_the_same_step_doubles_nothing():
    game = Game(
        spell("Purge", do("destroy", target="minions")),
        table=[[], [], ["Powder Keg"], ["Mourner"]],
        hands=[["Purge"], []],
    )
    game.play(cast("Purge"))
    assert game.side("health") == [27, 27]


def test_11_7_a_trigger_comes_after_another_has_resolved_and_not_after_itself():
    game = Game(
        counting("triggered", of="anyMinion"), table=[[], [], [], ["Counter"]], hands=[["Ember Archer"], []]
    )
    assert game.triggered(place("Ember Archer")) == ["Ember Archer"]
    assert game.triggered(choose(0)) == ["Counter"]


def test_11_8_a_quest_counts_from_when_it_was_cast_and_ends_with_its_reward():
    game = Game(
        hands=[["Pawn", "Muster", *["Goliath"] * 3, *["Pawn"] * 3], ["Pawn"]],
        decks=(["Wall"] * 9, []),
        mana=[30, 0],
    )
    game.play(place("Pawn"), cast("Muster"), *[place("Goliath")] * 3, END, place("Pawn"), END, place("Pawn"))
    assert game.hand().count("Wall") == 1
    game.play(place("Pawn"))
    assert (game.hand().count("Wall"), game.view["attached"]) == (4, [])


def test_11_8_a_minion_counts_again_from_nothing():
    game = Game(counting("cast", every=2), table=[[], [], [], ["Counter"]], hands=[["Mill"] * 5, []])
    healths = [(game.play(cast("Mill")), game.side("health")[1])[1] for _ in range(5)]
    assert healths == [30, 29, 29, 28, 28]


def test_11_8_a_condition_fires_each_time_that_it_comes_true():
    game = Game(
        counting("condition", **{"if": "count(minions) >= 2"}),
        table=[[], [], [], ["Counter"]],
        hands=[["Pawn", "Wall", "Kill", "Kill", "Pawn"], []],
    )
    moves = [place("Pawn"), place("Wall"), cast("Kill", "Pawn"), cast("Kill", "Wall"), place("Pawn")]
    assert [(game.play(move), game.side("health")[1])[1] for move in moves] == [29, 29, 29, 29, 28]


def test_11_9_an_attack_on_the_hero_goes_to_the_bodyguard():
    game = Game(table=[["Bodyguard", "Bodyguard", "Wall"], [], [], ["Berserker", "Pawn"]])
    game.play(face("Berserker"), attack("Pawn", "Wall"))
    assert (game.row(0, "health"), game.side("health")) == ([1, 3, 8], [30, 30])


def test_11_9_an_attack_can_be_turned_on_its_own_side():
    trick = card("Trick", on("wouldAttack", do("redirect", target="enemyHero"), of="enemyMinion"))
    game = Game(trick, table=[["Trick"], [], [], ["Berserker"]])
    game.play(attack("Berserker", "Trick"))
    assert game.side("health") == [28, 30]


def test_11_9_a_spell_or_an_ability_gets_a_new_target_only_if_it_had_one():
    lure = do("redirect", target="self")
    rod = card("Rod", on("wouldCast", lure, of="opponent"), on("wouldUse", lure, of="anyone"), attackDamage=4)
    game = Game(rod, table=[["Rod", "Wall"], [], ["The Ripper"], []], hands=[["Jab", "Mill"], []])
    ability = {"command": "cardUsesAbility", "cardAttacker": "The Ripper", "cardAttacked": "Wall"}
    assert game.named("redirected", cast("Jab", "Wall"), ability, cast("Mill")) == ["Rod", "Rod"]
    assert (game.row(0, "health"), game.row(0, "attackDamage")) == ([3, 9], [2, 1])


@pytest.mark.parametrize("meanwhile", [[], [cast("Hush", "Berserker")]], ids=["as it is", "silenced"])
def test_11_10_a_borrowed_minion_goes_back_and_can_act(meanwhile):
    game = Game(table=[["Berserker"], [], [], []], hands=[["Charm", "Hush"], []])
    game.play(cast("Charm", "Berserker"), face("Berserker"), *meanwhile, END, face("Berserker"))
    assert (game.row(0), game.side("health"), game.view["attached"]) == (["Berserker"], [28, 28], [])


@pytest.mark.parametrize(
    ("front", "rows"), [([], (["Spiderling"], ["Wall"])), (["Goliath"], (["Spiderling"], ["Goliath"]))]
)
def test_11_10_it_goes_to_the_other_row_if_it_must_and_dies_if_both_are_full(front, rows):
    gift = spell("Gift", do("summon", card="Spiderling", player="opponent"))
    game = Game(gift, table=[["Wall"], front, [], []], hands=[["Charm", "Gift"], []], settings={"rowSize": 1})
    game.play(cast("Charm", "Wall"), cast("Gift"), END)
    assert (game.row(0), game.row(1), game.row(3)) == (*rows, [])


def test_11_10_a_copy_stays_and_a_minion_that_is_taken_back_is_back_for_good():
    long = spell("Long", do("steal", target="target", until="yourTurnStart"), "enemyMinion")
    twin = spell("Twin", do("create", card="target"), "anyMinion")
    game = Game(long, twin, table=[["Wall"], [], [], []], hands=[["Long", "Twin"], ["Charm"]])
    game.play(cast("Long", "Wall"), cast("Twin", "Wall"), END, cast("Charm", {"x": 3, "y": 0}), END, END)
    assert (game.row(0), game.row(3), game.view["attached"]) == (["Wall"], ["Wall"], [])


@pytest.mark.parametrize("player", [1, 2])
def test_11_11_an_extra_turn_readies_the_minions_and_starts_no_round(player):
    game = Game(table=[["Berserker"], [], [], ["Sentinel"]], hands=[["Encore", "Cutpurse"]] * 2, turn=player)
    minion = "Sentinel" if player == 1 else "Berserker"
    game.play(face(minion), cast("Encore"), END)
    assert (game.view["turn"], game.view["round"], game.side("mana")[player - 1]) == (player, 1, 19)
    assert game.triggered(face(minion), place("Cutpurse"), END) == []
    assert (game.view["turn"], game.view["round"]) == (3 - player, player)


def test_11_12_holding_ten_cards_wins_the_game():
    write(
        "pack.json",
        pack(RECIPES["Hoarder"], spell("Gain", do("create", card="Goliath", to="hand", amount=2))),
    )
    actions = [cast("Gain"), cast("Gain"), {"command": "getPlayerOneWins"}]
    scenario = position(*actions, table=[[], [], [], ["Hoarder"]], hands=[["Gain"] * 8, []])
    assert gamebatch.run(scenario, packs=["pack.json"]) == [
        {"gameEnded": "Player one won the game."},
        {"command": "getPlayerOneWins", "output": 1},
    ]


def test_11_12_solve_finds_a_win_that_needs_an_extra_turn_or_a_card_in_a_deck(cli):
    write("pack.json", pack(RECIPES["Encore"]))
    setup = {"table": [[], [], [], ["Berserker"]], "heroHealth": [30, 4], "mana": [1, 0]}
    for hand, answer in (([], "no"), (["Encore"], "yes")):
        file = write("a.json", position(hands=[hand, []], **setup))
        assert cli("solve", file, "--pack", "pack.json").stdout.startswith(answer)
    write("pack.json", pack(card("Ghost", on("turnEnd", hit("enemyHero", 2), **{"in": "graveyard"}))))
    file = write("a.json", position(graveyards=[["Ghost"], []], **setup))
    assert cli("solve", file, "--pack", "pack.json").stdout.startswith("yes")


@pytest.mark.parametrize(
    ("meanwhile", "hands"),
    [([], [0, 1]), ([cast("Hush", "Wall")], [0, 0]), ([cast("Charm", "Wall")], [1, 0])],
    ids=["its player draws", "silenced", "stolen"],
)
def test_11_13_a_granted_trigger_is_the_minion_s_own(meanwhile, hands):
    game = Game(
        table=[["Wall"], [], [], []], hands=[["Legacy", "Kill", "Hush", "Charm"], []], decks=(["Pawn"],) * 2
    )
    game.play(cast("Legacy", "Wall"), *meanwhile, cast("Kill", "Wall"))
    assert [game.hand(player).count("Pawn") for player in (1, 2)] == hands


def test_11_13_a_granted_ability_and_tag_work_until_they_end():
    ability = {
        "aim": "enemyMinion",
        "effect": do("may", then=hit("target", "count(minions, it.tags.Elf) + 1")),
    }
    teach = spell(
        "Teach", do("grant", target="target", ability=ability, tags=["Elf"], until="turnEnd"), "anyMinion"
    )
    game = Game(teach, table=[["Wall"], [], [], ["Disciple"]], hands=[["Teach"], []])
    use = {"command": "cardUsesAbility", "cardAttacker": {"x": 3, "y": 0}, "cardAttacked": {"x": 0, "y": 0}}
    game.play(cast("Teach", "Disciple"))
    assert [move.to_json() for move in legal_actions(game.state) if move.command == use["command"]] == [use]
    game.play(use, choose(0), END, END)
    assert game.row(0, "health") == [7]
    assert gamebatch.apply(game.state, use).refusal.rule == "5.3.3"


def test_11_13_a_granted_trigger_that_fires_once_leaves_the_rest():
    parts = {
        "triggers": [on("turnEnd", hit("enemyHero"), once=True)],
        "auras": [{"target": "self", "attack": 1}],
    }
    game = Game(
        spell("Gift", do("grant", target="minions", **parts)),
        table=[[], [], [], ["Pawn"]],
        hands=[["Gift"], []],
    )
    game.play(cast("Gift"), END, END, END)
    assert (game.side("health")[1], game.row(3, "attackDamage")) == (29, [2])


def test_11_14_each_player_has_a_house_rule_and_nothing_dispels_it():
    game = Game(
        rule("Tax", on("played", hit("ownHero")), auras=[{"target": "friendlyMinions", "attack": 1}]),
        spell("Cleanse", do("dispel", **{"from": "you"})),
        hands=[["Cleanse", "Pawn"], ["Pawn"]],
    )
    game.play(cast("Cleanse"), place("Pawn"), END, place("Pawn"))
    assert (game.side("health"), game.row(0, "attackDamage"), game.row(3, "attackDamage")) == (
        [28, 29],
        [2],
        [2],
    )


@pytest.mark.parametrize(("damage", "usual", "absorbed"), [(2, [1], [3]), (5, [], [2])])
@pytest.mark.parametrize("ending", [cast("Hush", "Sentinel"), END], ids=["silence", "time"])
def test_10_4_by_a_house_rule_damage_comes_off_a_buff_first(damage, usual, absorbed, ending):
    bless = spell("Bless", [do("buff", target="minions", health=4, until="turnEnd"), hit("minions", damage)])
    for settings, health in ((None, usual), ({"buffsAbsorbDamage": True}, absorbed)):
        game = Game(bless, table=[[], [], [], ["Sentinel"]], hands=[["Bless", "Hush"], []], settings=settings)
        game.play(cast("Bless"), ending)
        assert game.row(3, "health") == health


def test_a_game_can_be_saved_in_a_choice_that_comes_of_an_effect_running_out():
    asker = card("Asker", on("died", do("may", then=hit("enemyHero"))), health=1)
    bless = spell("Bless", [do("buff", target="minions", health=4, until="turnEnd"), hit("minions", 2)])
    game = Game(asker, bless, table=[[], [], [], ["Asker"]], hands=[["Bless"], []])
    game.play(cast("Bless"), END, choose(0))
    assert (game.side("health")[1], game.view["turn"]) == (29, 2)
