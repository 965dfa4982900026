"""Large outputs are read in parts, and must compare exactly as they do when read whole."""

import json
import tracemalloc

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.workload import played_scenario
from gamebatch.documents import splitting
from gamebatch.documents.document import decode, from_value
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.long_lists import LongList, digest
from gamebatch.kit import Options
from gamebatch.replay.loading import read_settled
from gamebatch.replay.loop import all_entries
from gamebatch.system.large_files import LARGE_FROM_BYTES
from gamebatch.tools.golden.align import canonical
from gamebatch.tools.golden.compare import compare
from gamebatch.tools.golden.outputs import output_value, played_output
from tests.support import plain_scenario, read, write

TEXT = st.text('a"\\[]{},: \n\u00e9', max_size=5)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 999) | st.just(1.0) | TEXT,
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(TEXT, inner, max_size=4),
    max_leaves=25,
)
LAYOUTS = st.sampled_from([{}, {"indent": 2}, {"separators": (" ,\r\n", " : "), "sort_keys": True}])
SIZES = st.sampled_from([1, 7, 30])


class InMemory(bytearray):
    """It stands in for a large file."""

    def __getitem__(self, span):
        return bytes(super().__getitem__(span))

    def mapped(self):
        return memoryview(self)


def in_parts(content, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splitting, "PART_BYTES", size)
        return output_value(splitting.split("x", InMemory(content), None) or decode("x", content))


def held_whole(content):
    return output_value(decode("x", content))


def outcome(read_value, *arguments):
    try:
        return canonical(read_value(*arguments))
    except ScenarioError as error:
        return str(error)


@given(VALUES, LAYOUTS, SIZES)
def test_parts_hold_the_same_value(value, layout, size):
    found = in_parts(json.dumps(value, **layout).encode(), size)
    assert canonical(found) == orjson.dumps(value, option=orjson.OPT_SORT_KEYS)
    assert digest(found) == digest(value)


@pytest.mark.parametrize("size", [1, 7, 30])
def test_damage_anywhere_is_judged_as_in_a_whole_file(size):
    content = rb'[{"a": [1, {}, "]\""], "b" : {"c": null}}, [], [[2, 30]], "x,", 1.5 ]'
    for at in range(len(content)):
        for put in (b"", b",", b"]", b"}", b'"', b" 1"):
            damaged = content[:at] + put + content[at + 1 :]
            assert outcome(in_parts, damaged, size) == outcome(held_whole, damaged)


@settings(max_examples=40)
@given(st.lists(VALUES, max_size=4), st.lists(VALUES, max_size=4), SIZES)
def test_parts_give_the_same_report(expected, actual, size):
    whole = compare(expected, actual)
    split = compare(*(in_parts(json.dumps(side).encode(), size) for side in (expected, actual)))
    assert (whole and whole.describe()) == (split and split.describe())


@given(VALUES, LAYOUTS, st.integers(0, 12), st.data())
def test_a_path_is_found_where_its_value_starts(value, layout, depth, data):
    for _ in range(depth):
        value = {"before": [value], "inside": value} if depth % 2 and depth < 5 else [0, value]
    text = json.dumps(value, ensure_ascii=False, **layout)
    path = []
    while isinstance(value, list | dict) and value:
        path.append(data.draw(st.sampled_from(list(value) if type(value) is dict else range(len(value)))))
        value = value[path[-1]]
    place = decode("x", text.encode()).locator.find((*path, "absent"))
    assert text.splitlines()[place.line - 1][place.column - 1 :].startswith(
        json.dumps(value, ensure_ascii=False)
    )


def test_a_long_list_skips_empty_blocks():
    blocks = [[], [1, 2], [], [], [3], []]
    items = LongList(map(len, blocks), blocks.__getitem__)
    assert [items[0], items[1], items[2], items[-1]] == [1, 2, 3, 3]
    assert items[1:] == [2, 3]
    assert canonical(items) == b"[1,2,3]"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[" * 500 + "]" * 500, "nesting is deeper"),
        ('[{"a": 1, "a": 2}]', 'duplicate key "a"'),
        ('{"games": []}', "not a scenario"),
        ("[1, 2", "ends too early"),
    ],
)
def test_a_large_file_that_is_no_output_is_an_error(cli, text, cause):
    path = write("bad.json", text + " " * LARGE_FROM_BYTES)
    result = cli("diff", path, path)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_a_difference_in_a_late_game_is_found(cli):
    scenario = plain_scenario(*["getPlayerTurn"] * 30)
    scenario["games"] *= 40
    write("input/a.json", scenario)
    entries = [{"command": "getPlayerTurn", "output": 1} for _ in range(1200)]
    entries[1000]["output"] = 2
    write("ref/ref_a.json", entries)
    printed = cli("check").stdout
    assert "game 33, command 10:" in printed
    assert "output: expected 2, got 1" in printed
    assert read("ref/ref_a.json") == entries


def test_a_game_that_is_played_again_has_the_wins_of_those_before_it():
    source = played_scenario(4)
    for game in source["games"]:
        game["actions"].append({"command": "getTotalGamesPlayed"})
    scenario = read_settled(from_value("x", source), Options())
    backwards = list(reversed(played_output(scenario)))
    assert backwards[0] == {"command": "getTotalGamesPlayed", "output": 4}
    assert backwards[::-1] == all_entries(scenario)


def allocated(run):
    tracemalloc.start()
    try:
        return run(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("in_one_entry", [False, True])
def test_a_failing_diff_keeps_little_more_than_a_passing_one(cli, in_one_entry):
    items = [{"command": "getPlayerMana", "output": number, "note": "x" * 200} for number in range(4000)]
    whole, short = (
        write(f"{len(side)}.json", [{"output": side}] if in_one_entry else side)
        for side in (items, items[:3000] + items[3001:])
    )
    # The first run imports what it needs.
    cli("diff", whole, short)
    _, passing = allocated(lambda: cli("diff", whole, whole))
    result, failing = allocated(lambda: cli("diff", whole, short))
    assert '"output":3000' in result.stdout
    assert failing < 1.5 * passing


def test_kept_canonical_forms_are_small():
    _, peak = allocated(lambda: [canonical(number) for number in range(10_000)])
    assert peak < 10_000 * 100
