"""What a skin changes, and the warnings for what it cannot have meant."""

import pytest

from gamebatch.tools.viewer.svg_paths import path_fault
from tests.support import ROOT, position, read, write

MINE = "M0 0h9v9z"
CARDS = read(ROOT / "cards" / "expansion.json")["cards"]
MINIONS = ["Sentinel", "Goliath", *(card["name"] for card in CARDS if card["kind"] == "minion")]
HELD = position(hands=[MINIONS, []]) | {"packs": ["expansion"]}
# Each card in the hand has one emblem, which is its only path at that place with an outline.
EMBLEMS = """(attribute) => [...document.querySelectorAll("#hand1 .card")].map((card) =>
  [...card.querySelectorAll('path[transform="translate(50 44)"][stroke]')]
    .map((path) => path.getAttribute(attribute)))"""


def minions(**look):
    return {"formatVersion": 1, "kinds": {"minion": look}}


def emblems(view, skin, attribute="d"):
    return view(HELD, "--skin", write("skin.json", skin)).evaluate(EMBLEMS, attribute)


def remarks(cli, skin, *flags):
    return cli("view", write("a.json", HELD), "--skin", write("skin.json", skin), "-o", "a.html", *flags)


@pytest.mark.parametrize(
    "skin",
    [
        minions(parts={"emblem": {"path": MINE}}),
        minions(parts={"emblem": {"draw": "shape", "x": 50, "y": 44, "stroke": "#000", "path": MINE}}),
        minions(parts={"emblem": {"path": MINE}}, calculations={"ownEmblem": True}),
        {"formatVersion": 1, "names": {name: {"parts": {"emblem": {"path": MINE}}} for name in MINIONS}},
    ],
)
def test_an_emblem_replaces_that_of_every_minion(view, skin):
    assert emblems(view, skin) == [[MINE]] * len(MINIONS)


def test_every_emblem_can_be_recoloured_or_hidden(view):
    assert emblems(view, minions(parts={"emblem": {"fill": "#123"}}), "fill") == [["#123"]] * len(MINIONS)
    assert emblems(view, minions(parts={"emblem": {"when": False}})) == [[]] * len(MINIONS)


def test_a_variant_that_the_skin_also_changes_is_kept(view):
    star = "M1 1h5v5z"
    variants = {f"{shape}Emblem": {"path": star} for shape in ("tank", "star", "eye", "moon")}
    drawn = emblems(view, minions(parts={"emblem": {"path": MINE}, **variants}))
    assert (drawn[0], drawn[MINIONS.index("Night Piper")]) == ([MINE], [star])


def test_hue_can_read_the_skins_own_calculations(view):
    skin = minions(calculations={"hue": "base + 1", "base": "half * 2", "half": 50})
    assert emblems(view, skin, "fill") == [["hsl(101 70% 90%)"]] * len(MINIONS)


@pytest.mark.parametrize(
    ("look", "message"),
    [
        (
            {"calculations": {"hue": "mine", "mine": "hue"}},
            "cannot depend on itself: hue reads mine reads hue",
        ),
        ({"calculations": {"hue": "hue + 1"}}, "cannot depend on itself: hue reads hue"),
        ({"parts": {"mine": {"draw": "shape", "variantOf": "none"}}}, 'variantOf: there is no part "none"'),
    ],
)
def test_a_circle_or_a_lone_variant_is_an_error(cli, look, message):
    result = remarks(cli, minions(**look))
    assert result.exit_code == 2
    assert result.stderr.startswith("skin.json:")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("skin", "place", "cause"),
    [
        (
            minions(calculations={"heu": 9}),
            "calculations.heu",
            'nothing here reads "heu"; did you mean "hue"?',
        ),
        (
            {"formatVersion": 1, "kinds": {"hidden": {"calculations": {"hue": 9}}}},
            "hue",
            "nothing here reads",
        ),
        (minions(parts={"ice": {"when": "counters.chrage > 0"}}), "ice.when", 'did you mean "charge"?'),
        (
            minions(parts={"sky": {"x": {"bind": "counters.x"}}}),
            "x.bind",
            'known: "charge", "rune", "shield"',
        ),
        (minions(parts={"emblem": {"path": "M0 0L5"}}), "emblem.path", 'character 5, in "L5": "L" takes 2'),
    ],
)
def test_what_cannot_work_is_one_located_warning_even_when_strict(cli, skin, place, cause):
    result = remarks(cli, skin, "--strict")
    assert result.exit_code == 0
    assert result.stderr.count("warning") == 1
    assert result.stderr.startswith("skin.json:")
    assert f"{place}: " in result.stderr
    assert cause in result.stderr


@pytest.mark.parametrize("path", ["docs/paper-skin.json", "gamebatch/games/gwentstone/view/page/skin.json"])
def test_our_own_skins_get_no_warning(cli, path):
    result = remarks(cli, read(ROOT / path), "--edition", "classic")
    assert (result.exit_code, result.stderr) == (0, "")


@pytest.mark.parametrize("path", ["", "M1.5.5-2-3z m0,0", "M0 0a5 5 0 105 5", "M0 0C1 2 3 4 5 6 1 2 3 4 5 6"])
def test_a_sound_path_has_no_fault(path):
    assert path_fault(path) is None


@pytest.mark.parametrize("path", ["L0 0", "0 0", "M0", "M0 0z5", "M0 0h", "M0 0h--1", "M0 0a5 5 0 2 0 5 5"])
def test_a_broken_path_has_a_fault(path):
    assert path_fault(path)
