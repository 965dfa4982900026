import json
import random
from itertools import islice

import numpy as np
import pytest

import gamebatch
from gamebatch import ScenarioError, legal_actions, player_view
from gamebatch.env import Encoder, env
from tests.learning.episodes import RULES, are_equal, decisions, legal, with_random_cards
from tests.packs import pack
from tests.support import position, write
from tests.test_rich_properties import rearranged


def seen_by(encoder, state, player):
    return encoder.observe(player_view(state, player), legal_actions(state))


def filled(encoder, state, player):
    """The numbers of an observation that are not 0, by part and row."""
    found = {}
    for part, table in encoder.split(seen_by(encoder, state, player)["observation"]).items():
        for row, column in zip(*np.nonzero(table), strict=True):
            found.setdefault((part, row), {})[encoder.columns[part][column]] = table[row, column]
    return found


def at(x, y):
    return {"x": x, "y": y}


@pytest.mark.parametrize(
    ("action", "player", "command"),
    [
        (0, 1, {"command": "endPlayerTurn"}),
        (1, 1, {"command": "useHeroAbility", "affectedRow": 2}),
        (1 + 3, 2, {"command": "useHeroAbility", "affectedRow": 3}),
        (5 + 6, 2, {"command": "useAttackHero", "cardAttacker": at(0, 1)}),
        (
            15 + 10 * 2 + 7,
            1,
            {"command": "cardUsesAttack", "cardAttacker": at(2, 2), "cardAttacked": at(0, 2)},
        ),
        (
            115 + 20 * 5 + 11,
            2,
            {"command": "cardUsesAbility", "cardAttacker": at(0, 0), "cardAttacked": at(2, 1)},
        ),
        (315 + 39, 1, {"command": "placeCard", "handIdx": 39}),
        (355 + 2 * 3 + 1, 1, {"command": "useEnvironmentCard", "handIdx": 3, "affectedRow": 0}),
        (435 + 2, 1, {"command": "castSpell", "handIdx": 2}),
        (475 + 4 * 1 + 2, 2, {"command": "castSpellOnRow", "handIdx": 1, "affectedRow": 2}),
        (635 + 20 * 2 + 19, 1, {"command": "castSpellOnMinion", "handIdx": 2, "cardAttacked": at(0, 4)}),
        (1435 + 39, 1, {"command": "choose", "option": 39}),
    ],
)
def test_actions_have_their_documented_numbers(action, player, command):
    view = player_view(gamebatch.create_game(position(), edition="lite"), player)
    assert Encoder().move(view, action) == command


def test_the_mask_is_exactly_the_legal_moves_and_a_bot_sees_the_same():
    write("wide.json", pack(settings={"rowSize": 7, "openingHand": 5}))
    settings = [*RULES.values(), {"packs": ["wide.json"]}]
    pairs = [(env(**rules), Encoder(**rules)) for rules in settings]
    pairs.append((with_random_cards(1, max_moves=150), Encoder(packs=["made.json"])))
    met = set()
    for game, encoder in pairs:
        for mover in islice(decisions(game, 0), 150):
            state = game.game_state()
            view = json.loads(json.dumps(player_view(state, mover)))
            moves = [move.to_json() for move in legal_actions(state)]
            decoded = [encoder.move(view, action) for action in legal(game)]
            assert sorted(decoded, key=str) == sorted(moves, key=str)
            assert are_equal(encoder.observe(view, moves), game.observe(f"player_{mover}"))
            waiting = game.observe(f"player_{3 - mover}")
            assert are_equal(seen_by(encoder, state, 3 - mover), waiting)
            assert not waiting["action_mask"].any()
            met |= {move["command"] for move in moves}
    assert met == set(Encoder().actions)


@pytest.mark.parametrize("rules", [*RULES, 0, 2, 5])
def test_hidden_things_change_neither_the_observation_nor_the_mask(rules):
    game = env(**RULES[rules]) if rules in RULES else with_random_cards(rules, max_moves=80)
    rng, compared = random.Random(0), 0
    for _ in islice(decisions(game, 4), 90):
        state = game.game_state()
        for player in (1, 2):
            # A player who is in the middle of an effect may have seen cards of a deck.
            resolving = json.dumps(player_view(state, player)["resolving"])
            if '"card": {' not in resolving and '"now"' not in resolving:
                twin = rearranged(state, player, rng)
                assert are_equal(seen_by(game.encoder, twin, player), game.observe(f"player_{player}"))
                compared += twin.to_json()["players"] != state.to_json()["players"]
    assert compared > 30


def seated(decks, heroes, starter, **keys):
    start = {
        "playerOneHero": heroes[0],
        "playerTwoHero": heroes[1],
        "startingPlayer": starter,
        "shuffleSeed": 1,
    }
    sides = {"playerOneDecks": {"decks": [decks[0]]}, "playerTwoDecks": {"decks": [decks[1]]}}
    return gamebatch.create_game(sides | {"games": [{"startGame": start, "actions": []}]}, **keys)


@pytest.mark.parametrize("seed", range(6))
def test_the_same_actions_give_the_same_game_from_either_seat(seed):
    rng, rules = random.Random(seed), {"edition": "classic", "packs": ["expansion", "arcana"]}
    # The rules list Stray Spark's targets from row 0, so its picks do depend on the seat.
    names = [
        c["name"] for c in gamebatch.list_cards(**rules) if c["kind"] != "hero" and c["name"] != "Stray Spark"
    ]
    decks = [["Ember Archer"] * 5 + rng.sample(names, 20) for _ in range(2)]
    heroes = ["Lord Royce", "Masked Stranger"]
    one, other = seated(decks, heroes, 1, **rules), seated(decks[::-1], heroes[::-1], 2, **rules)
    encoder = Encoder(**rules)
    while not one.is_over and one.round < 25:
        for player in (1, 2):
            assert are_equal(seen_by(encoder, one, player), seen_by(encoder, other, 3 - player))
        action = rng.choice(np.flatnonzero(seen_by(encoder, one, one.current_player)["action_mask"]))
        for state in (one, other):
            state.step(encoder.move(player_view(state, state.current_player), action))
    assert other.winner == (one.winner and 3 - one.winner)


def test_an_observation_says_what_is_there():
    table = [["Sentinel"], ["Glass Paladin"], [], ["Berserker"]]
    setup = position(
        table=table, hands=[["Ember Archer", "Tripwire", "Miraj"], ["Warden"]], mana=[9, 2], round=4
    )
    rules = {"edition": "classic", "packs": ["expansion", "arcana"]}
    state, encoder = gamebatch.create_game(setup, **rules), Encoder(**rules)
    state.step({"command": "castSpell", "card": "Tripwire"})
    state.step({"command": "placeCard", "card": "Ember Archer"})
    own, enemy = filled(encoder, state, 1), filled(encoder, state, 2)
    assert enemy["game", 0] == {"round": 4, "choosing": 1, "card Ember Archer": 1}
    assert own["game", 0] == enemy["game", 0] | {"own turn": 1, "own move": 1, "started": 1}
    assert own["players", 0] == {"mana": 5, "hand": 1, "secrets": 1}
    assert enemy["players", 1] == {"mana": 6, "hand": 1, "secrets": 1}
    assert own["secrets", 0] == {"card Tripwire": 1}
    assert enemy["unseen", 1] == {"card Tripwire": 1, "card Miraj": 1}
    assert own["hand", 0] == {"present": 1, "cost": 4, "attack": 5, "health": 4, "card Miraj": 1}
    assert own["heroes", 0] == {"present": 1, "cost": 3, "health": 30, "card Lord Royce": 1}
    paladin = {"present": 1, "attack": 2, "health": 2, "card Glass Paladin": 1}
    assert own["table", 10] == paladin | {"cost": 3, "tank": 1, "counter shield": 1, "older": 1}
    assert enemy["table", 0] == own["table", 10]
    assert own["options", 0] == {"present": 1, "enemy": 1, "hero": 1, "health": 30, "card King Mudface": 1}
    assert own["options", 1] == paladin | {"enemy": 1, "row": 3, "place": 1}
    assert not {part for part, _ in enemy} & {"options", "secrets"}


def test_an_observation_has_the_attached_effects():
    setup = position(table=[[], [], [], ["War Crier", "Sentinel"]], hands=[["Hailstorm"], []], mana=[3, 0])
    state, encoder = gamebatch.create_game(setup, edition="lite", packs="arcana"), Encoder(packs="arcana")
    state.step({"command": "cardUsesAbility", "cardAttacker": at(3, 0), "cardAttacked": at(3, 1)})
    state.step({"command": "castSpellOnRow", "handIdx": 0, "affectedRow": 0})
    seen = filled(encoder, state, 2)
    assert seen["effects", 1] == {"card War Crier": 1, "card Hailstorm": 1}
    assert seen["timers", 1] == {"card War Crier": 1, "card Hailstorm": 3}
    assert seen["row effects", 1] == seen["graveyards", 1] == {"card Hailstorm": 1}
    assert seen["table", 15]["spent"] == 1
    assert seen["table", 16].items() >= {"attack": 3, "attack bonus": 2, "effects": 1}.items()


def test_a_view_of_other_rules_is_refused():
    state = gamebatch.create_game(position(), edition="lite", packs="arcana")
    with pytest.raises(ScenarioError, match=r'is for .* \["lite"\], but this has \["lite","arcana"\]'):
        seen_by(Encoder(), state, 1)
    with pytest.raises(ScenarioError, match="expected a view"):
        Encoder().observe(state, [])
    with pytest.raises(ScenarioError, match="expected an array"):
        Encoder().split(np.zeros(3))
