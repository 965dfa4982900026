import pytest

import gamebatch
from tests.packs import END, Table, attack, card, choose, do, hit, on, pack, place
from tests.support import position, write

pytestmark = pytest.mark.usefixtures("cli")
GAIN = do("mana", amount=1)
CHOICE = {"command": "getChoice"}


def archer_game(*actions):
    return gamebatch.run(position(*actions, hands=[["Ember Archer"], []], mana=[3, 0]), packs=["expansion"])


def test_5_0_6_other_moves_wait_for_a_choice():
    assert archer_game(place("Ember Archer"), END) == [END | {"error": "A choice must be made first."}]


def test_5_7_choose_answers():
    hero = {"command": "getPlayerHero", "playerIdx": 2}
    assert archer_game(place("Ember Archer"), choose(0), hero)[0]["output"]["health"] == 28


def test_5_7_1_no_choice():
    assert archer_game(choose(0)) == [choose(0) | {"error": "There is no choice to make."}]


def test_5_7_2_no_such_option():
    assert archer_game(place("Ember Archer"), choose(1))[0]["error"] == "No option available at that index."


def test_6_10_the_pending_choice():
    before, during = (entry["output"] for entry in archer_game(CHOICE, place("Ember Archer"), CHOICE))
    assert (before, during["player"], during["card"]) == (None, 1, "Ember Archer")
    assert during["options"] == [{"name": "King Mudface", "playerIdx": 2}]


def test_9_1_what_has_left_is_passed_over():
    effect = [do("destroy", target="self"), do("modify", target="self", stat="health", amount=9), GAIN]
    game = Table(card("A", on("turnEnd", effect)), table=[[], [], [], ["A"]])
    game.play(END)
    assert (game.row(3), game.side("mana")) == ([], [1, 0])


def test_9_2_triggers_resolve_before_the_next_step():
    doubler = card("B", on("damaged", do("mana", amount="you.mana")))
    game = Table(
        card("A", on("turnEnd", [hit("neighbours"), GAIN])),
        doubler,
        table=[[], [], [], ["A", "B"]],
        mana=[5, 0],
    )
    game.play(END)
    assert game.side("mana") == [5 * 2 + 1, 0]


def test_9_2_an_attacker_that_dies_first_deals_no_damage():
    game = Table(table=[[], ["Thorn Hedge"], [], ["Berserker"]])
    game.play(attack("Berserker", "Thorn Hedge"))
    assert (game.row(1, "health"), game.row(3)) == ([5], [])


def test_9_3_active_player_first_then_order_of_arrival():
    watchers = [
        card(name, on("turnEnd", GAIN, of="either"), row=row)
        for name, row in (("A", "back"), ("B", "back"), ("C", "front"))
    ]
    game = Table(*watchers, table=[["A"], [], [], ["B"]], hands=[["C"], []])
    assert game.triggered(place("C"), END) == ["B", "C", "A"]
    assert game.triggered(END) == ["A", "B", "C"]


@pytest.mark.parametrize(("first", "winner"), [("Dawn Priest", 1), ("Blood Broker", 2)])
def test_9_3_the_owner_orders_sensitive_triggers(first, winner):
    game = Table(table=[["Dawn Priest"], [], [], ["Blood Broker", "Dawn Priest"]], heroHealth=[3, 3])
    game.play(END)
    assert game.options() == ["Blood Broker", "Dawn Priest"]
    game.play({"command": "choose", "option": ["Blood Broker", "Dawn Priest"].index(first)})
    assert game.state.winner == winner


def test_9_4_a_trigger_whose_card_left_is_dropped_but_not_its_own_death():
    killer = card("A", on("turnEnd", do("destroy", target="neighbours")))
    victim = card("B", on("turnEnd", do("mana", amount=10)), on("died", GAIN))
    game = Table(killer, victim, table=[[], [], [], ["A", "B"]])
    game.play(END)
    assert game.side("mana") == [1, 0]


def test_9_4_a_late_arrival_does_not_see_the_event():
    cards = (
        card("A", on("turnEnd", do("summon", card="B"))),
        card("B", on("turnEnd", GAIN), on("placed", GAIN)),
    )
    game = Table(*cards, table=[[], [], [], ["A"]])
    assert (game.triggered(END), game.row(3)) == (["A"], ["A", "B"])


def test_9_5_nested_choices_resolve_in_full_before_anything_that_follows():
    watcher = card("W", on("placed", GAIN, of="enemyMinion"))
    hands = [["Night Piper", "Ember Archer", "Toll Keeper"], ["Miraj", "Warden"]]
    game = Table(watcher, table=[["W"], [], [], []], hands=hands, mana=[6, 0])
    game.play(place("Night Piper"), choose("Toll Keeper"))
    assert (game.state.current_player, game.view["turn"], game.options()) == (2, 1, ["Miraj", "Warden"])
    assert game.side("mana") == [0, 0]
    game.play(choose("Warden"))
    assert (game.state.current_player, game.options(), game.side("mana")) == (1, ["Ember Archer"], [0, 1])
    game.play(choose(0))
    assert (game.options(), game.side("mana")) == (["W", "King Mudface"], [0, 1])
    game.play(choose("W"))
    assert (game.view["choice"], game.side("mana"), game.row(0, "health")) == (None, [0, 3], [3])


def test_9_5_the_turn_passes_only_after_a_choice_at_its_end():
    game = Table(
        card("A", on("turnEnd", do("may", then=GAIN, **{"else": hit("ownHero")}))), table=[[], [], [], ["A"]]
    )
    game.play(END)
    assert (game.view["turn"], game.options()) == (1, ["yes", "no"])
    game.play(choose("no"))
    assert (game.view["turn"], game.side("mana"), game.side("health")) == (2, [0, 0], [29, 30])


def test_9_6_random_picks_follow_the_seed():
    def victim(seed):
        game = Table(table=[[{"name": "Sentinel", "count": 5}], [], [], ["Stray Spark"]], turn=2, seed=seed)
        game.play(END)
        return game.row(0, "health").index(2)

    picks = [victim(seed) for seed in range(25)]
    assert (picks[:5], set(picks)) == ([victim(seed) for seed in range(5)], {0, 1, 2, 3, 4})


@pytest.mark.parametrize(
    ("health", "ending", "played"),
    [([3, 3], "The game ended in a draw.", 0), ([3, 4], "Player two killed the enemy hero.", 1)],
)
def test_9_7_heroes_that_fall(health, ending, played):
    setup = {"table": [[], ["Powder Keg"], [], ["Berserker"]], "heroHealth": health}
    scenario = position(attack("Berserker", "Powder Keg"), {"command": "getTotalGamesPlayed"}, **setup)
    end, total = gamebatch.run(scenario, packs=["expansion"])
    assert (end, total["output"]) == ({"gameEnded": ending}, played)


def test_9_7_a_game_can_end_as_it_is_dealt():
    ability = {"aim": "enemyRow", "effect": []}
    write(
        "p.json",
        pack(
            {
                "name": "Doom",
                "kind": "hero",
                "mana": 0,
                "ability": ability,
                "triggers": [on("roundStart", hit("enemyHero", 30))],
            }
        ),
    )
    scenario = position(heroes=("Doom", "Lord Royce"))
    scenario["games"][0]["startGame"] |= {"setup": None, "shuffle": False}
    scenario |= {key: {"decks": [[]]} for key in ("playerOneDecks", "playerTwoDecks")}
    assert gamebatch.run(scenario, packs=["p.json"]) == [{"gameEnded": "Player one killed the enemy hero."}]


@pytest.mark.parametrize(("rounds", "is_draw"), [(3000, False), (4000, True)])
def test_9_8_a_chain_stops_at_the_budget(rounds, is_draw):
    # Each round of the chain is a trigger and two verbs.
    echo = on("damaged", [GAIN, hit("self")], **{"if": f"you.mana < {rounds}"})
    game = Table(card("A", on("turnEnd", hit("self")), echo, health=10**6), table=[[], [], [], ["A"]])
    last = game.play(END)[-1]
    assert (game.state.is_over, game.state.winner, last["rule"] == "9.8") == (is_draw, None, is_draw)


def test_9_9_counter_types_never_mix_and_print_last():
    effect = [do("counter", target="self", type="red", amount=-5), do("mana", amount="self.counters.blue")]
    write("p.json", pack(card("A", on("turnEnd", effect), counters={"red": 1, "blue": 3})))
    look = {"command": "getCardAtPosition", "x": 3, "y": 0}
    scenario = position(
        look, END, look, {"command": "getPlayerMana", "playerIdx": 1}, table=[[], [], [], ["A"]]
    )
    before, after, mana = (entry["output"] for entry in gamebatch.run(scenario, packs=["p.json"]))
    assert (list(before)[-1], list(before["counters"].items())) == ("counters", [("blue", 3), ("red", 1)])
    assert (after["counters"], mana) == ({"blue": 3}, 3)


def test_9_9_only_a_shield_prevents_damage_and_only_once():
    shielded = {"name": "Sentinel", "health": 9, "counters": {"ward": 1, "red": 2}}
    game = Table(table=[[shielded], [], ["Warden"], ["Berserker"]])
    game.play(attack("Warden", "Sentinel"), attack("Berserker", "Sentinel"))
    assert (game.row(0, "health"), game.row(0, "counters")) == ([7], [{"red": 2}])


def test_9_10_a_full_row_takes_no_more():
    game = Table(table=[["Brood Mother", {"name": "Sentinel", "count": 4}], [], ["Warden"], []])
    events = game.play(attack("Warden", "Brood Mother"))
    assert (game.row(0), events[-1]["event"]) == (["Sentinel"] * 4 + ["Spiderling"], "noRoom")


def test_the_first_time_each_turn_counts_from_the_start_of_the_turn():
    setup = {"table": [[{"name": "Berserker", "count": 4}], [], ["Warden", "Miraj"], []], "mana": [2, 0]}
    game = Table(hands=[["Bone Collector"], []], **setup)
    kills = [attack(name, {"x": 0, "y": 0}) for name in ("Warden", "Miraj")]
    assert game.triggered(kills[0], place("Bone Collector"), kills[1], END, END) == []
    assert game.triggered(*kills) == ["Bone Collector"]


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("2 + 3 * 4 - 7 // 2 + 7 % 4", 14),
        ("5 // 0 + 5 % 0 - (-7 // 2)", 4),
        ("max(1, min(9, self.health), 2)", 5),
        ("count(minions) * 10 + count(enemyMinions, it.tank and not it.frozen)", 41),
        ("sum(enemyMinions, it.attack * count(enemyMinions) + it.health)", (1 + 1 + 3) * 3 + 3 + 7 + 6),
        ("1 if enemyMinions.name == 'Sentinel' and yourTurn or false else 2", 1),
        ("hand.mana + neighbours.attack + round + enemyHero.health + opponent.mana", 4 + 0 + 1 + 30 + 8),
        ("2000000000 * 2000000000", 2**31 - 1),
    ],
)
def test_expressions(expression, value):
    table = [["Sentinel"], ["Goliath", {"name": "Warden", "frozen": True}], [], ["A"]]
    game = Table(
        card("A", on("turnEnd", do("mana", amount=expression))),
        table=table,
        hands=[["Miraj"], []],
        mana=[0, 8],
    )
    game.play(END)
    assert game.side("mana")[0] == value


@pytest.mark.parametrize("row", [["A", "Berserker", "Sentinel"], ["Berserker", "A", "Sentinel"]])
def test_a_death_trigger_sees_the_whole_step_done_and_remembers_its_neighbours(row):
    dying = card(
        "A", on("died", [GAIN, hit("neighbours")], **{"if": "count(friendlyMinions) == 1"}), health=1
    )
    game = Table(dying, table=[row, [], [], []], hands=[["Firestorm"], []], mana=[1, 0])
    game.play({"command": "useEnvironmentCard", "handIdx": 0, "affectedRow": 0})
    assert (game.side("mana"), game.row(0, "health")) == ([0, 1], [2 if row[0] == "A" else 1])


def test_9_4_a_stolen_card_loses_its_waiting_trigger():
    thief, victim = (
        card("A", on("turnEnd", do("steal", target="enemyMinions"))),
        card("B", on("turnEnd", GAIN, of="either")),
    )
    assert Table(thief, victim, table=[["B"], [], [], ["A"]]).triggered(END) == ["A"]


def test_a_hero_can_be_named_for_become():
    game = Table(
        card("A", on("turnEnd", do("become", hero="Empress Thorina", player="opponent"))),
        table=[[], [], [], ["A"]],
        heroHealth=[30, 7],
    )
    game.play(END)
    assert (game.side("name")[1], game.side("health")) == ("Empress Thorina", [30, 7])


@pytest.mark.parametrize(
    ("name", "counters", "code"),
    [("Goliath", {}, 0), ("Goliath", {"shield": 0}, 0), ("Glass Paladin", {}, 1)],
)
def test_an_expectation_can_say_that_counters_are_gone(cli, name, counters, code):
    look = {"command": "getCardAtPosition", "x": 1, "y": 0, "expect": {"output": {"counters": counters}}}
    assert (
        cli(
            "run", write("a.json", position(look, table=[[], [name], [], []])), "--pack", "expansion"
        ).exit_code
        == code
    )
