from gamebatch.games.boats.game import GAME
from tests.support import write


def test_explain_tells_orders_shots_and_sinkings(cli):
    ships = [{"x": 100, "y": 100, "heading": 0}, {"x": 100, "y": 190, "health": 1}]
    actions = [{"command": "orders", "turns": 2, "ships": [{"rudder": -1, "fireSector": 3}, {}]}]
    scenario = {"rules": "boats", "games": [{"startGame": {"ships": ships}, "actions": actions}]}
    output = cli("explain", write("shot.json", scenario)).output
    for words in (
        "orders for 2 turns: ship 1 rudder -1 fire 3; ship 2 still",
        "ship 1 fires at 3 o'clock",
        "ship 1 hits ship 2, which has 0 health left",
        "ship 2 sinks",
        "Ship 1 won.",
    ):
        assert words in output


def test_the_examples_in_the_help_of_play_can_be_typed(cli):
    examples = GAME.presenter().examples()
    scenario = {"rules": "boats", "games": [{"startGame": {}, "actions": []}]}
    output = cli("play", write("new.json", scenario), stdin="\n".join(examples)).output
    assert "error" not in output
    assert "turn 5 of 200" in output
    assert output.count("output:") == 4
