import random
import re
from collections import Counter

import pytest
from jsonschema import Draft7Validator

import gamebatch
from gamebatch.documents.document import from_value
from gamebatch.kit import Options
from gamebatch.replay.deserializer import scenario_schema
from gamebatch.replay.loading import read_settled
from gamebatch.replay.rules import find_game
from tests.mutation import mutated, places
from tests.support import ROOT, read, write

FILES = sorted([*ROOT.glob("input/**/*.json"), *ROOT.glob("gamebatch/starter/scenarios/*.json")])
CROSS_REFERENCES = re.compile(
    "there is no deck|missing at the top|but the list has|but deck|only in the classic|is never placed"
    "|in hand;|is on the table;|minions are named|nothing would be checked|startingPlayer says"
    "|there is room for|no pack is named|the options|no choice is pending"
)


def outcome(scenario):
    try:
        return type(gamebatch.run(scenario))
    except gamebatch.ScenarioError:
        return gamebatch.ScenarioError
    except gamebatch.ExpectationError:
        return gamebatch.ExpectationError


@pytest.mark.filterwarnings("ignore::gamebatch.ScenarioWarning")
def test_every_mutation_gives_a_result_or_a_clear_error(tmp_path):
    rng = random.Random(1)
    outcomes = Counter()
    for _ in range(1000):
        path = rng.choice(FILES)
        outcomes[outcome(write(tmp_path / "value.json", mutated(mutated(read(path), rng), rng)))] += 1
        content = bytearray(path.read_bytes())
        start = rng.randrange(len(content))
        content[start : start + rng.choice((0, 1, 1, 9))] = bytes([rng.choice(b'{}[]",:\\0 -e\n\xff\x00')])
        outcomes[outcome(write(tmp_path / "bytes.json", bytes(content)))] += 1
    assert min(outcomes[list], outcomes[gamebatch.ScenarioError]) > 100


def has_a_leniency(scenario):
    """Null for a key left out, a number in quotes, or a key that belongs to a sibling record, at 0."""
    return any(
        isinstance(holder, dict)
        and (
            holder[key] is None
            or (holder[key] in (0, {}, {"x": 0, "y": 0}) and {"command", "name"} & set(holder))
        )
        for holder, key in places(scenario)
    )


def test_the_schema_and_the_deserializer_accept_the_same_files():
    rng = random.Random(2)
    # The packs are given as --pack gives them, so that their cards are known even where "packs" is damaged.
    options = Options(strict=True, packs=("expansion", "arcana"))
    validator = Draft7Validator(scenario_schema(find_game(None), options))
    verdicts = Counter()
    for _ in range(400):
        original = read(rng.choice(FILES))
        original["games"] = [game | {"actions": game["actions"][:3]} for game in original["games"][:1]]
        original.pop("reference", None)
        scenario = mutated(original, rng)
        try:
            read_settled(from_value("a", scenario), options)
            causes = []
        except gamebatch.ScenarioError as error:
            causes = [found.message for found in error.diagnostics if found.severity == "error"]
        accepted = validator.is_valid(scenario)
        if accepted:
            assert all(map(CROSS_REFERENCES.search, causes)), scenario
        else:
            assert causes or has_a_leniency(scenario), scenario
        verdicts[accepted, not causes] += 1
    assert min(verdicts[True, True], verdicts[False, False]) > 50
