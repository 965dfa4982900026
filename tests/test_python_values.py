"""Data given to the API is held to what a file can say."""

import dataclasses
import datetime
import enum
import random
import uuid

import orjson
import pytest

import gamebatch
from gamebatch.documents.document import decode, from_value
from gamebatch.documents.errors import ScenarioError
from tests.support import plain_scenario

NAN = float("nan")
Odd = enum.Enum("Odd", {"NAN": NAN, "ONE": 1})


@dataclasses.dataclass
class Stats:
    health: object


@pytest.mark.parametrize(
    ("value", "place", "cause"),
    [
        (NAN, "", "NaN"),
        (float("-inf"), "", "Infinity"),
        ((1, NAN), "[1]", "NaN"),
        (Odd.NAN, "", "NaN"),
        (Stats(NAN), ".health", "NaN"),
        ("a\ud83d", "", r"\ud83d is a lone surrogate"),
        ({"\ude00": 1}, "", r"in a key, \ude00 is a lone surrogate"),
        ({1: 1}, "", "keys of an object must be text"),
        pytest.param(10**4300, "", "4,300 digits", id="a long number"),
        (datetime.date(2024, 1, 1), "", "cannot hold this date"),
        (uuid.UUID(int=1), "", "cannot hold this UUID"),
        (orjson.Fragment("1"), "", "cannot hold this Fragment"),
        (orjson.Fragment("{"), "", "cannot hold this Fragment"),
    ],
)
def test_what_a_file_cannot_say_is_a_located_error(value, place, cause):
    with pytest.raises(ScenarioError) as raised:
        from_value("<x>", {"fine": (None, 1.5), "cards": [0, value]})
    assert f"$.cards[1]{place}: " in str(raised.value)
    assert cause in str(raised.value)


def test_tuples_enums_and_dataclasses_stand_for_their_values():
    assert from_value("<x>", [(1, None), Odd.ONE, Stats(3)]).value == [[1, None], 1, {"health": 3}]


def test_data_that_holds_itself_is_too_deep():
    loop = []
    loop.append(loop)
    with pytest.raises(ScenarioError, match="nesting"):
        from_value("<x>", loop)


def test_nan_is_refused_in_a_scenario_a_move_a_state_and_a_view():
    scenario = plain_scenario()
    state = gamebatch.create_game(scenario)
    odd = {"comment": NAN}
    for give in (
        lambda: gamebatch.create_game(scenario | odd),
        lambda: state.step({"command": "endPlayerTurn"} | odd),
        lambda: gamebatch.GameState.from_json(state.to_json() | odd),
        lambda: gamebatch.sample_state(gamebatch.player_view(state, 1) | odd, random.Random(1)),
    ):
        with pytest.raises(ScenarioError, match=r"\$\.comment: NaN"):
            give()


@pytest.mark.parametrize(
    ("text", "escape", "column"),
    [
        (r'"\ud83d"', r"\ud83d", 2),
        (r'"\uDE00 x"', r"\uDE00", 2),
        (r'"\ud83d\u0041"', r"\ud83d", 2),
        (r'"\ud83d\ude00\\ud800\ude01"', r"\ude01", 21),
        ('{"\u00e9\u00e9\u00e9\u00e9\u00e9\u00e9\u00e9\u00e9\\ud83d": 1}', r"\ud83d", 11),
    ],
)
def test_a_lone_surrogate_in_a_file_is_named(text, escape, column):
    with pytest.raises(ScenarioError) as raised:
        decode("x.json", f"[\n{text}]".encode())
    assert str(raised.value).startswith(f"x.json:2:{column}: error: {escape} is a lone surrogate")
