"""Long and wide replays. Their memory is measured in benchmarks/."""

import json
import random

import gamebatch
from gamebatch.tools.viewer.pool import Pool
from tests.packs import END
from tests.support import minion, plain_scenario, position, write

TURN = {"command": "getPlayerTurn"}
HANDS = """async () => {
  const { REPLAY } = await import("gamebatch/tools/viewer/page/steps.js");
  const { cardsOfHand } = await import("board");
  return REPLAY.steps.filter((step) => step.game === 1).map((step) =>
    step.scene.players.map((player) => cardsOfHand(player.hand).map((card) => card.health)));
}"""
MISMATCHES = """async () => {
  const { REPLAY, isMismatch } = await import("gamebatch/tools/viewer/page/steps.js");
  return REPLAY.steps.filter(isMismatch).map((step) => step.number);
}"""


def test_the_pool_stores_a_value_once_and_tells_its_types_apart():
    pool = Pool()
    indices = [pool.add(value) for value in (1, True, "1", [1], {"a": [1]}, (1,), 1)]
    assert indices == [0, 1, 2, 3, 6, 3, 0]
    assert json.loads(pool.to_json()) == [1, True, "1", [-1, 0], "a", [-1, 4], [5, 3]]


def test_hands_are_rebuilt_whichever_card_leaves_them(view):
    rng = random.Random(1)
    scenario = plain_scenario(deck=[minion(health=health) for health in range(1, 21)])
    state = gamebatch.create_game(scenario)

    def hands():
        return [
            [card["health"] for card in gamebatch.player_view(state, player)["hand"]] for player in (1, 2)
        ]

    expected = [hands()]
    for number in range(40):
        is_placing = number in (12, 13, 15, 16, 20, 22, 23, 31)
        move = {"command": "placeCard", "handIdx": rng.randrange(5)} if is_placing else END
        state.step(move)
        scenario["games"][0]["actions"].append(move)
        expected.append(hands())
    scenario["games"] *= 2
    assert view(scenario, fragment="#game=1").evaluate(HANDS) == expected


def test_a_page_grows_in_step_with_the_deck_that_is_drawn_out(cli):
    def size(cards):
        scenario = plain_scenario(*[END] * 2 * cards)
        for key in ("playerOneDecks", "playerTwoDecks"):
            scenario[key] = {"decks": [[{"name": "Sentinel", "count": cards}]]}
        return len(cli("view", write("a.json", scenario), "-o", "-").stdout_bytes)

    # Twice the cards would cost four times as much if every hand were stored whole.
    empty = size(1)
    assert size(1000) - empty < 2.3 * (size(500) - empty)


def test_a_full_page_ends_early_and_says_so(view, monkeypatch):
    monkeypatch.setattr("gamebatch.tools.viewer.pool.MOST_VALUES", 500)
    scenario = position(*[END] * 300)
    scenario["games"] *= 3
    page = view(scenario, "--game", 0, "--game", 2)
    commands = int(page.get_attribute("#scrub", "max"))
    assert 0 < commands < 300
    assert page.inner_text("#notes") == (
        f"The page has no room for these games: 2. Game 0 is shown up to its first {commands} commands."
    )


def test_a_difference_after_the_last_step_shown_is_not_put_on_that_step(view, monkeypatch):
    monkeypatch.setattr("gamebatch.tools.viewer.recording.MOST_STEPS_OF_A_GAME", 2)
    write("actual.json", [TURN | {"output": 1}] * 3)
    page = view(position(TURN, TURN, END, END), "--actual", "actual.json")
    assert "(0)" in page.inner_text("#mismatch")
    assert "Game 0 is shown up to its first 2 commands." in page.inner_text("#notes")


def test_long_outputs_with_many_differences_and_a_long_entry_are_marked(view):
    # More differences than one alignment finds, and an entry too long to be loaded with the others.
    wrong = range(1, 600, 2)
    entries = [TURN | {"output": 7 if number in wrong else 1} for number in range(600)]
    entries[-1]["output"] = ["x" * 100] * 20_000
    page = view(position(*[TURN] * 600), "--actual", write("actual.json", entries))
    assert page.evaluate(MISMATCHES) == list(wrong)
