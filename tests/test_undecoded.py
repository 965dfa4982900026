"""Commands that are cut out of a large file as text are those that decoding the file gives, or none are."""

import json
import random

import pytest

from gamebatch.documents.cutting import CutList, UncutError
from gamebatch.documents.undecoded import games_with_undecoded_commands

ATTACK = {"command": "useAttackHero", "cardAttacker": {"x": 2, "y": 0}}
END = {"command": "endPlayerTurn"}
GAMES = [
    {"startGame": {"shuffleSeed": 1}, "actions": [END, ATTACK, END]},
    {"startGame": {}, "actions": []},
    {"actions": [ATTACK], "startGame": {"setup": {"mana": [1, 2]}}},
]


class Text:
    def __init__(self, content):
        self.content = content

    def read(self, start, end):
        return self.content[start:end]


def cut_out(part):
    """The games of a part, by way of their commands' texts. None if they cannot be had that way."""
    cut = CutList(Text(part.encode()), "games", [0, len(part.encode()) + 1])
    try:
        games = games_with_undecoded_commands(cut, 0)
        return [
            game | {"actions": list(map(game["actions"].decode, game["actions"].texts()))} for game in games
        ]
    except UncutError:
        return None


def written(games, **layout):
    return json.dumps(games, **layout)[1:-1]


@pytest.mark.parametrize(
    "part",
    [
        written(GAMES),
        written(GAMES, separators=(",", ":")),
        written(GAMES, indent="\t").replace("\n", "\r\n"),
        written(GAMES, indent=2, separators=(",", " : ")).replace("[]", "[ ]"),
    ],
)
def test_the_usual_layouts_are_cut(part):
    assert cut_out(part) == GAMES


@pytest.mark.parametrize(
    "game",
    [
        {"actions": [END, {"comment": "first", **END}]},
        {"actions": [END | {"comment": "]"}]},
        {"actions": [END | {"comment": "command"}]},
        {"actions": [END | {"expect": {"output": [END, END]}}]},
        {"actions": [END, 7]},
        {"actions": [{}]},
        {"actions": [[END]]},
        {"actions": None},
        {"actions": [END], "comment": {"actions": [ATTACK]}},
        {"comment": {"actions": [ATTACK]}},
        {'my "actions': [ATTACK]},
        [{"actions": [END]}],
    ],
)
def test_what_only_looks_like_a_cut_is_not_taken_for_one(game):
    assert cut_out(written([GAMES[0], game])) is None


def test_damaged_text_is_never_misread():
    rng = random.Random(1)
    harms = ["", ",", "]", "[", "}", "{", '"', "\\", " ", "\f", "1", "{}", '"command"', '"actions":[']
    sound, still_cut = written(GAMES), 0
    for _ in range(5000):
        at = rng.randrange(len(sound))
        part = sound[:at] + rng.choice(harms) + sound[at + rng.randrange(3) :]
        if (games := cut_out(part)) is not None:
            assert games == json.loads(f"[{part}]")
            still_cut += 1
    assert 500 < still_cut < 2500
