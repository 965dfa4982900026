"""Rules 11.1 to 11.3: what cards remember, and what they do from a hand, a deck or a graveyard."""

import pytest

from gamebatch import GameState, legal_actions, player_view
from tests.packs import END, card, choose, do, hit, on, pack, place
from tests.rules.far_cards import Game, cast, face, rule, spell
from tests.support import write


@pytest.mark.parametrize(
    ("earlier", "health"),
    [
        ([], 30),
        ([place("Pawn")], 28),
        ([cast("Trap")], 28),
        ([cast("Mill")], 28),
        ([place("Pawn"), END, END], 30),
    ],
    ids=["nothing", "a minion", "a secret", "a spell", "in an earlier turn"],
)
def test_11_1_a_combo_needs_another_card_played_this_turn(earlier, health):
    game = Game(hands=[["Cutpurse", "Pawn", "Trap", "Mill"], []])
    game.play(*earlier, place("Cutpurse"))
    assert game.side("health")[1] == health


def test_11_1_a_death_counts_for_good_and_a_milled_or_discarded_minion_never():
    game = Game(
        table=[["Wall"], [], [], ["Pawn"]],
        hands=[["Sentinel", "Bone Giant", "Kill", "Kill", "Mill", "Drop", "Revive", "Revive"], []],
        decks=(["Goliath"], []),
    )
    game.play(cast("Mill"), cast("Drop"))
    assert game.hand(key="cost")[0] == 8
    game.play(cast("Kill", "Pawn"), cast("Kill", "Wall"))
    assert game.hand(key="cost")[0] == 6
    game.play(cast("Revive"), cast("Revive"))
    assert (game.row(2), game.row(3), game.hand(key="cost")) == ([], ["Pawn"], [6])
    assert "Goliath" in game.graveyard()


def test_11_1_a_milled_twin_of_a_minion_that_died_is_not_brought_back():
    game = Game(
        table=[[], [], [], ["Pawn"]], hands=[["Kill", "Mill", "Revive", "Revive"], []], decks=(["Pawn"], [])
    )
    game.play(cast("Mill"), cast("Kill", "Pawn"), cast("Revive"), cast("Revive"))
    assert game.row(3) == ["Pawn"]


def test_11_1_minions_in_a_written_graveyard_died_in_an_earlier_turn():
    recent = card("Recent", mana=5, costChange="-count(either.died.thisTurn)")
    game = Game(
        recent, hands=[["Bone Giant", "Recent", "Revive"], []], graveyards=[["Pawn", "Kill"], ["Wall"]]
    )
    assert game.hand(key="cost")[:2] == [6, 5]
    game.play(cast("Revive"))
    assert game.row(3) == ["Pawn"]


@pytest.mark.parametrize(
    ("amount", "value"),
    [
        ("count(you.played.thisTurn)", 4),
        ("count(you.played.thisTurn, it.kind == 'secret')", 1),
        ("count(you.played.thisTurn, it.name == 'Trap')", 0),
        ("count(you.cast.thisGame)", 3),
        ("count(opponent.placed.thisGame, it.health == 9)", 1),
        ("count(opponent.placed.thisTurn)", 0),
        ("count(either.played.thisGame)", 5),
        ("sum(opponent.damaged.thisTurn, it.amount)", 4),
        ("count(you.drawn.thisTurn)", 1),
        ("sum(you.manaGained.thisTurn, it.amount)", 2),
        ("count(either.turnStart.thisGame)", 2),
    ],
)
def test_11_1_the_history_by_event_player_and_span(amount, value):
    game = Game(
        spell("Ask", hit("enemyHero", amount)),
        hands=[["Trap", "Jab", "Jab", "Ask"], ["Wall"]],
        decks=(["Pawn"], []),
    )
    game.play(END, place("Wall"), END, cast("Trap"), cast("Jab", "Wall"), cast("Jab", "Wall"), cast("Ask"))
    assert game.side("health")[1] == 30 - value


def test_11_1_a_selector_gives_the_latest_card_or_each_as_often_as_it_came():
    earlier = {"from": "you.cast.thisGame", "where": "it.name != 'Echo'", "last": 1}
    game = Game(
        spell("Echo", do("create", card=earlier, to="hand")),
        spell("Host", do("create", card="you.died.thisGame")),
        table=[[], [], [], ["Pawn", "Pawn"]],
        hands=[["Kill", "Mill", "Kill", "Echo", "Host"], []],
    )
    game.play(cast("Kill", {"x": 3, "y": 0}), cast("Mill"), cast("Kill", "Pawn"), cast("Echo"), cast("Host"))
    assert (game.hand(), game.row(3)) == (["Kill"], ["Pawn", "Pawn"])


def test_11_1_the_history_is_in_the_key_only_as_far_as_it_is_read():
    def key_after(*moves):
        game = Game(table=[[], [], [], ["Sentinel"]], hands=[["Pawn", "Wall"], []])
        game.play(*moves)
        data = game.state.to_json()
        return game.state.key(), GameState.from_json(data | {"history": []}).key()

    with_history, without = key_after(place("Pawn"))
    assert with_history != without
    assert len(set(key_after(face("Sentinel")))) == 1


def test_11_2_a_card_grows_in_its_hand_and_only_there():
    game = Game(hands=[["Sapling"], []], decks=(["Wall", "Wall", "Wall", "Sapling"], []))
    game.play(END, END, END, END, place("Sapling"), END, END)
    assert game.row(3, "health") == [5]
    assert len(game.view["attached"]) == 1


def test_11_2_an_aura_holds_while_its_card_is_in_the_graveyard():
    game = Game(table=[[], [], [], ["Old Mentor"]], hands=[["Encore", "Kill", "Revive"], ["Encore"]])
    assert game.hand(key="cost") == [1, 0, 1]
    game.play(cast("Kill", "Old Mentor"))
    assert (game.hand(key="cost"), game.hand(2, "cost")) == ([0, 0], [1])
    game.play(cast("Revive"))
    assert game.hand(key="cost") == [1]


def test_11_2_triggers_come_in_play_first_then_by_hand_deck_and_graveyard():
    cards = [
        card(name, on("turnEnd", [], **{"in": zone})) for name, zone in (("H", "hand"), ("G", "graveyard"))
    ]
    cards += [card(name, on("turnEnd", [], **{"in": "deck"})) for name in ("D1", "D2")]
    game = Game(
        *cards,
        table=[[], [], [], ["Dawn Priest"]],
        hands=[["H", "G"], ["H"]],
        graveyards=[["G", "H"], []],
        decks=(["D2", "D1"], []),
    )
    assert game.triggered(END) == ["Dawn Priest", "H", "D1", "D2", "G"]


def test_11_2_a_trigger_is_dropped_if_its_card_has_left_the_zone():
    thief = card("Thief", on("turnEnd", do("move", card="hand", to="deck")))
    game = Game(thief, table=[[], [], [], ["Thief"]], hands=[["Sapling"], []])
    assert game.triggered(END) == ["Thief"]


def test_11_2_a_card_can_bring_itself_in_from_a_deck_or_a_graveyard():
    back = do("move", card="self", to="table")
    eager = card("Eager", on("placed", back, of="friendlyMinion", **{"in": "deck"}))
    ghoul = card("Ghoul", on("cast", back, once=True, **{"in": "graveyard"}))
    game = Game(
        eager, ghoul, hands=[["Pawn", "Mill"], []], decks=(["Wall", "Eager"], []), graveyards=[["Ghoul"], []]
    )
    game.play(place("Pawn"), cast("Mill"))
    assert game.row(3) == ["Pawn", "Eager", "Ghoul"]


def test_11_2_a_card_that_an_effect_has_put_on_the_table_is_a_minion():
    step_in = [do("play", card="self"), do("redirect", target="self")]
    ninja = card("Ninja", on("wouldAttack", step_in, of="enemyMinion", **{"in": "hand"}))
    then = [do("move", card="chosen", to="table"), do("set", target="chosen", stat="health", amount=7)]
    raising = spell("Raise", do("choose", then=then, **{"from": "deadMinions"}))
    table = [[], [], [], ["Berserker"]]
    game = Game(ninja, raising, table=table, hands=[["Raise"], ["Ninja"]], graveyards=[["Pawn"], []])
    game.play(face("Berserker"), cast("Raise"), choose(0))
    assert (game.row(0, "health"), game.row(3, "health"), game.side("health")) == ([3], [1, 7], [30, 30])


def test_11_1_an_attack_is_the_attacker_s_and_the_victim_s_under_two_names():
    amount = "count(you.afterAttack.thisTurn) + 10 * count(you.attacked.thisTurn)"
    game = Game(spell("Raid", hit("ownHero", amount)), table=[[], [], [], ["Pawn"]], hands=[["Raid"], []])
    game.play(face("Pawn"), cast("Raid"))
    assert game.side("health") == [29, 29]


def test_11_2_a_card_does_not_see_itself_being_played_or_drawn():
    seer = card("Seer", on("played", hit("enemyHero")), on("drawn", hit("enemyHero", 5), **{"in": "hand"}))
    game = Game(seer, hands=[["Study", "Pawn"], []], decks=(["Seer"], []))
    game.play(cast("Study"), place("Seer"))
    assert game.side("health")[1] == 30
    game.play(place("Pawn"))
    assert game.side("health")[1] == 29


def known_to(player, game, *moves):
    """All that a player is told, sees and may do, after each move."""
    known = []
    for move in moves:
        events = [event for event in game.play(move) if player in event.get("seenBy", [player])]
        told = [event for event in events if event["event"] != "drawn" or event["player"] == player]
        is_to_move = game.state.current_player == player
        known.append((told, player_view(game.state, player), is_to_move and legal_actions(game.state)))
    return known


@pytest.mark.parametrize("hidden", ["Sapling", "Counter", "Waiter", "Watcher", "Picker"])
def test_11_3_the_opponent_cannot_tell_that_a_card_in_a_hand_has_triggered(hidden):
    cards = [
        card("Counter", on("turnEnd", hit("enemyHero"), every=9, **{"in": "hand"})),
        card(
            "Waiter", on("turnEnd", do("if", condition="round > 9", then=hit("enemyHero")), **{"in": "hand"})
        ),
        card(
            "Watcher", on("condition", do("buff", target="hand", cost=-1), **{"in": "hand", "if": "yourTurn"})
        ),
        card(
            "Picker",
            on("turnEnd", do("forEach", then=[], **{"in": {"from": "heroes", "most": 1}}), **{"in": "hand"}),
        ),
        card("Spy", on("triggered", do("modify", target="self", stat="attack", amount=1), of="anyone")),
    ]
    # The priest and the broker ask for their order, so a trigger in the hand waits under a choice.
    table = [["Spy"], [], [], ["Dawn Priest", "Blood Broker"]]
    one, other = (
        known_to(
            2,
            Game(*cards, table=table, hands=[[held], []], decks=(["Wall", "Wall", left], [])),
            *[END, choose(0), END] * 2,
        )
        for held, left in ((hidden, "Pawn"), ("Pawn", hidden))
    )
    assert one == other


def test_11_3_not_even_its_player_learns_of_a_trigger_in_a_deck():
    def game(where):
        deep = card("Deep", on("turnEnd", do("buff", target="self", attack=1), **{"in": "deck"}))
        return Game(deep, decks=(["Wall", *where], []))

    assert known_to(1, game(["Deep", "Pawn"]), END, END) == known_to(1, game(["Pawn", "Deep"]), END, END)
    drawn = game(["Deep"])
    assert known_to(1, drawn, END)[0][1]["attached"] == []
    drawn.play(END, END, END, place("Deep"))
    assert drawn.row(3, "attackDamage") == [3]


def test_11_3_a_card_is_shown_once_just_before_it_does_something_in_the_open():
    effect = [do("buff", target="self", attack=1), hit("enemyHero"), hit("enemyHero")]
    game = Game(card("Loud", on("turnEnd", effect, **{"in": "hand"})), hands=[["Loud"], []])
    ((told, view, _),) = known_to(2, game, END)
    assert [event["event"] for event in told] == ["turnEnd", "shown", "damaged", "damaged", "turnStart"]
    assert view["attached"] == []


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (card("A", costChange="you.played.thisTurn"), "write count(you.played.thisTurn)"),
        (card("A", costChange="count(you.plyed.thisTurn)"), 'did you mean "you.played.thisTurn"'),
        (card("A", costChange="count(you.drawn.thisGame, it.minion)"), "only counts them"),
        (spell("A", do("create", card="you.drawn.thisGame")), "can only be counted"),
        (spell("A", do("create", card={"from": "you.cast.thisGame", "first": 1})), 'only "last": 1'),
        (spell("A", do("move", card="you.died.thisGame", to="table")), '"create" makes a copy'),
        (spell("A", [], triggers=[on("turnEnd", [])]), 'say where it works with "in"'),
        (
            spell("A", do("attach", triggers=[on("turnEnd", [], **{"in": "hand"})])),
            "only a card's own trigger",
        ),
        (card("A", on("died", [], **{"in": "hand"})), "say whose event"),
        (card("A", on("turnEnd", hit("self"), **{"in": "hand"})), 'use "buff"'),
        (card("A", on("drawn", [], of="self", **{"in": "deck"})), "drawn into a hand"),
        (card("A", on("died", [], trigger="died")), "about another trigger"),
        (card("A", on("wouldTrigger", [], trigger="wouldDie")), "no trigger sees"),
        (card("A", on("condition", [])), 'needs an "if"'),
        (card("A", on("attacked", do("redirect", target="self"))), "can redirect"),
        (spell("A", do("grant", target="minions")), "this does nothing"),
        (rule("A", on("turnEnd", [], **{"in": "hand"})), "a rule is never in a hand"),
    ],
)
def test_a_card_that_cannot_work_is_refused_with_the_cause(cli, record, cause):
    result = cli("validate", write("pack.json", pack(record)))
    assert result.exit_code == 2
    assert cause in result.output


def test_an_older_card_may_have_the_newer_names_for_its_own():
    pick = do("choose", then=hit("card"), **{"from": "enemies", "as": "card"})
    game = Game(card("Old", on("cast", pick)), table=[[], [], [], ["Old"]], hands=[["Mill"], []])
    game.play(cast("Mill"))
    assert list(game.view["choice"]["about"]) == ["subject"]
    game.play(choose(0))
    assert game.side("health")[1] == 29
