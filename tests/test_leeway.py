"""The settings `ignore`, `unordered` and `tolerance`."""

import json
import sys
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamebatch.documents.leeway import Leeway
from gamebatch.documents.long_lists import LongList
from gamebatch.tools.golden.compare import compare
from tests.support import plain_scenario, position, read, write

HERO = {"command": "getPlayerHero", "playerIdx": 1}
ANY_ORDER = {"unordered": ("$[*]",)}


def in_blocks(items, size=2):
    blocks = [items[at : at + size] for at in range(0, len(items), size)]
    return LongList(map(len, blocks), blocks.__getitem__)


@pytest.mark.parametrize("held", [list, in_blocks])
@pytest.mark.parametrize(
    ("leeway", "expected", "same", "other"),
    [
        (
            {"ignore": ("$..d",)},
            [{"a": [{"d": 1, "e": 2}]}],
            [{"a": [{"e": 2}], "d": 0}],
            [{"a": [{"d": 1}]}],
        ),
        ({"ignore": ("$[2].t",)}, [{"t": 1}] * 3, [{"t": 1}, {"t": 1}, {}], [{}, {"t": 1}, {"t": 1}]),
        ({"ignore": ("$[-1]",)}, [1, 2, 3], [1, 2, 9], [1, 9, 3]),
        ({"ignore": ("$[?@.c == 'x'].t",)}, [{"c": "x", "t": 1}], [{"c": "x", "t": 2}], [{"c": "y", "t": 1}]),
        (ANY_ORDER, [[1, 1, 2]], [[2, 1, 1]], [[1, 2, 2]]),
        (ANY_ORDER, [[1, 2]], [[2, 1]], [[2, 1.0]]),
        (ANY_ORDER, [[[1, 2], [3]]], [[[3], [1, 2]]], [[[3], [2, 1]]]),
        ({"unordered": ("$..*",)}, [[[1, 2], [3]]], [[[3], [2, 1]]], [[[3, 1], [2]]]),
        ({"unordered": ("$",)}, [1, 2, 3, 3], [3, 2, 3, 1], [3, 2, 1, 1]),
        ({"tolerance": 0.01}, [1, {"a": 2.0}], [1.01, {"a": 1.99}], [1.011, {"a": 2.0}]),
        ({"tolerance": 1.0}, [1, "1"], [2, "1"], [True, "1"]),
        ({"tolerance": 1.0}, [2**70], [2**70 + 1], [2**70 + 2]),
        (ANY_ORDER | {"tolerance": 1.0}, [[[0, 5], [1, 0]]], [[[0, 0], [1, 5]]], [[[0, 0], [1, 0]]]),
        (
            ANY_ORDER | {"ignore": ("$..id",)},
            [[{"id": 1, "a": 1}, {"a": 2}]],
            [[{"a": 2}, {"a": 1}]],
            [[{"a": 2}]],
        ),
    ],
)
def test_what_may_differ(held, leeway, expected, same, other):
    assert compare(held(expected), held(same), Leeway(**leeway)) is None
    assert compare(held(expected), held(other), Leeway(**leeway))


POINTS = st.lists(st.lists(st.integers(0, 3), min_size=2, max_size=2), min_size=3, max_size=3)


@given(POINTS, POINTS)
def test_any_order_within_a_tolerance_is_any_permutation(left, right):
    def near(one, other):
        return all(abs(a - b) <= 1 for a, b in zip(one, other, strict=True))

    fits = any(all(map(near, left, order)) for order in permutations(right))
    assert (compare(left, right, Leeway(unordered=("$",), tolerance=1.0)) is None) == fits


def test_only_what_counts_is_told():
    expected = [{"command": "a", "x": at, "t": "now", "tags": [1, 2]} for at in range(300)]
    actual = [entry | {"x": entry["x"] + 0.001, "t": "then", "tags": [2, 1]} for entry in expected]
    del actual[7]
    actual[200]["tags"] = [2, 3]
    leeway = Leeway(None, ("$..t",), ("$[*].tags",), 0.01)
    assert compare(expected, actual, leeway).describe() == [
        'entry 7 is missing: {"command":"a","x":7,"t":"now","tags":[1,2]}',
        "entry 201 (a) differs:",
        "  tags[0]: expected 1, got 3",
        "$..t is ignored",
        "$[*].tags may be in any order",
        "numbers may differ by 0.01",
    ]


@pytest.fixture
def suite(cli):
    """The reference has other flavour text than the game."""
    write("input/a.json", plain_scenario(HERO))
    cli("check", "--update")
    [entry] = read("ref/ref_a.json")
    write("ref/ref_a.json", [entry | {"output": entry["output"] | {"description": "old"}}])
    write("gamebatch.toml", 'ignore = ["$..description"]')


def test_a_suite_passes_says_so_and_keeps_its_reference(cli, suite):
    before = Path("ref/ref_a.json").read_bytes()
    assert cli("check", "--update").output == "1 passed, 0 failed; $..description is ignored\n"
    assert Path("ref/ref_a.json").read_bytes() == before
    assert json.loads(cli("check", "--json").stdout)["leeway"] == ["$..description is ignored"]
    write("gamebatch.toml", "")
    assert cli("check").exit_code == 1


def test_a_path_that_matches_nothing_is_reported(cli, suite):
    write("gamebatch.toml", 'ignore = ["$..description", "$..descripton"]\nunordered = ["$..mana"]')
    printed = cli("check").output
    assert "gamebatch.toml:1:29: warning: ignore[1]: this matches nothing in any output" in printed
    assert "unordered[0]: this matches no list" in printed
    assert "ignore[0]" not in printed


@pytest.mark.parametrize(
    "setting", ['ignore = ["description"]', 'ignore = ["$"]', 'unordered = ["$[?$[0]]"]']
)
def test_a_path_that_cannot_work(cli, suite, setting):
    write("gamebatch.toml", setting)
    result = cli("check")
    assert (result.exit_code, result.output[:17]) == (2, "gamebatch.toml:1:")


def test_the_pages_mark_only_what_counts(cli, suite):
    [entry] = read("ref/ref_a.json")
    write("ref/ref_a.json", [entry | {"output": entry["output"] | {"health": 7, "description": "OLD TEXT"}}])
    cli("check", "--html", "pages")
    page = Path("pages/cases/a.html").read_text("utf-8")
    assert "expected 7, got 30" in page
    assert "OLD TEXT" not in page


def test_another_engine_is_checked_and_shrunk_by_them(cli, suite):
    script = "import gamebatch, json, sys\noutput = gamebatch.run(sys.argv[1])\n"
    write(
        "class/ana/main.py", f"{script}output[0]['output']['description'] = 'mine'\nprint(json.dumps(output))"
    )
    engine = f'"{sys.executable}" "{Path("class/ana/main.py").resolve()}" {{input}}'
    assert cli("check", "--engine", engine).exit_code == 0
    assert "nothing to shrink" in cli("shrink", "input/a.json", "--engine", engine, "-o", "small.json").output


def test_grading_with_no_game(cli):
    write("suite/gamebatch.toml", 'rules = "none"\ntolerance = 0.5\nignore = ["$.time"]')
    write("suite/input/a.json", {})
    write("suite/ref/ref_a.json", {"sum": 1, "time": 5})
    for name, total in (("near", 1.5), ("far", 1.6)):
        write(f"class/{name}/main.py", f"print({json.dumps({'sum': total})!r})")
    cli("grade", "suite", "class", "--out", "out", "--engine", f'"{sys.executable}" main.py')
    assert [each["score"] for each in read("out/grades.json")["submissions"]] == [0, 1]


def test_diff_has_the_flags(cli):
    write("a.json", [{"t": 1, "x": 1.0, "tags": [1, 2]}])
    write("b.json", [{"t": 9, "x": 1.1, "tags": [2, 1]}])
    flags = ["--ignore", "$..t", "--unordered", "$..tags", "--tolerance", "0.1"]
    assert cli("diff", "a.json", "b.json", *flags).exit_code == 0
    for at in (0, 2, 4):
        assert cli("diff", "a.json", "b.json", *flags[:at], *flags[at + 2 :]).exit_code == 1
    assert "$..z matches nothing" in cli("diff", "a.json", "a.json", "--ignore", "$..z").output
    assert cli("diff", "a.json", "b.json", "--tolerance", "nan").exit_code == 2


def test_a_large_file(cli):
    scenario = position(*[HERO] * 100)
    write("input/a.json", scenario | {"games": scenario["games"] * 60, "comment": " " * (9 << 20)})
    cli("check", "--update")
    text = Path("ref/ref_a.json").read_text("utf-8").replace("his own winter", "snow" * 400)
    write("ref/ref_a.json", text)
    write("gamebatch.toml", 'ignore = ["$..description"]')
    assert cli("check").exit_code == 0
    write("ref/ref_a.json", '"health": 3'.join(text.rsplit('"health": 30', 1)))
    assert (
        "entry 5999 (getPlayerHero) differs:\n    output.health: expected 3, got 30\n  $"
        in cli("check").output
    )
