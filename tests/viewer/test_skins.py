import random

import pytest

from gamebatch.documents.expressions import as_list, compile_tree, parse
from gamebatch.tools.viewer.skin_expressions import SkinVocabulary
from tests.packs import attack
from tests.support import ROOT, position, write

FIGHT = position(attack("Warden", "Goliath"), table=[[], ["Goliath"], ["Warden"], []])


def with_part(**part):
    return {"formatVersion": 1, "kinds": {"minion": {"parts": {"mine": part}}}}


def test_the_example_skin_extends_the_default(view):
    page = view(FIGHT, "--skin", ROOT / "docs" / "paper-skin.json", fragment="#step=0")
    goliath = page.locator('.slot[data-x="1"] .card')
    assert (goliath.locator("image").count(), "tank" in goliath.text_content()) == (1, True)
    assert goliath.locator('rect[height="4"]').get_attribute("width") == str(4 * 80 // 7)
    assert page.locator('.slot[data-x="2"] rect[height="4"]').count() == 0


@pytest.mark.parametrize(
    ("skin", "message"),
    [
        (with_part(draw="script"), 'mine.draw: unknown part "script"'),
        (with_part(draw="shape", onclick="alert(1)"), 'unknown key "onclick"'),
        (with_part(draw="shape", text="x"), 'a shape has no "text"'),
        (with_part(draw="shape", fill="url(#x)"), "mine.fill: expected a colour"),
        (
            with_part(draw="image", data="picture.png", width=1, height=1),
            "mine.data: expected a base64 data: URI",
        ),
        (
            with_part(draw="image", data="data:image/svg+xml;base64,AA==", width=1, height=1),
            "mine.data: expected",
        ),
        (with_part(draw="text", text={"bind": "helth"}), 'unknown name "helth"; did you mean "health"'),
        (with_part(draw="shape", when="health"), "mine.when: expected a condition, found a number"),
        (with_part(draw="shape", fill={"bind": "'red' if tank else '#fff'"}), "fill.bind: expected a colour"),
        (
            {"formatVersion": 1, "names": {"Miraj": {"calculations": {"hue": "'a'"}}}},
            "hue: expected a number",
        ),
        (with_part(fill="#fff"), '"draw" is missing'),
        (
            {"formatVersion": 1, "names": {"Miraj": {"calculations": {"hue": "later"}}}},
            'unknown name "later"',
        ),
        ({"formatVersion": 1, "animations": {"died": {"do": "spin"}}}, 'died.do: unknown animation "spin"'),
        ({"formatVersion": 1, "animations": {"dies": {}}}, 'unknown event "dies"'),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_bad_skin_is_a_located_error(cli, skin, message):
    result = cli("view", write("a.json", FIGHT), "--skin", write("skin.json", skin), "-o", "-")
    assert (result.exit_code, result.stdout, result.stderr[:10]) == (2, "", "skin.json:")
    assert message in result.stderr


def test_a_bound_colour_cannot_refer_to_anything(view):
    page = view(FIGHT, "--skin", write("skin.json", with_part(draw="shape", height=7, fill={"bind": "name"})))
    assert page.locator('rect[height="7"]').first.get_attribute("fill") == "none"


def random_expression(rng, kind, depth):
    def inner(wanted):
        return f"({random_expression(rng, wanted, depth - 1)})"

    leaves = {
        int: ["health", "huge", "counters.red", "counters.constructor", "0", "1", "-3", "7", "2147483647"],
        bool: ["frozen", "true", "false"],
        str: ["name", "'Miraj'", "''"],
    }
    if depth == 0:
        return rng.choice(leaves[kind])
    if kind is str or rng.random() < 0.1:
        return f"{inner(kind)} if {inner(bool)} else {inner(kind)}"
    if kind is int:
        form = rng.choice(
            ["{} + {}", "{} - {}", "{} * {}", "{} // {}", "{} % {}", "min({}, {})", "max({}, -{})"]
        )
        return form.format(inner(int), inner(int))
    operands, symbol = rng.choice(
        [
            (int, "<"),
            (int, "<="),
            (int, ">"),
            (int, ">="),
            (int, "=="),
            (str, "!="),
            (bool, "and"),
            (bool, "or not"),
        ]
    )
    return f"{inner(operands)} {symbol} {inner(operands)}"


def test_the_pages_evaluator_agrees_with_the_engines(view):
    rng = random.Random(1)
    values = {"health": -5, "huge": 2**53 - 1, "frozen": True, "name": "Miraj", "counters": {"red": 3}}
    vocabulary = SkinVocabulary({key: type(value) for key, value in values.items()})
    texts = (random_expression(rng, rng.choice((int, int, bool, str)), rng.randrange(4)) for _ in range(3000))
    trees = [parse(text) for text in texts if len(text) <= 400]
    theirs = view(FIGHT).evaluate(
        """async ([trees, values]) => {
          const { evaluate } = await import("gamebatch/tools/viewer/page/expressions.js");
          return trees.map((tree) => evaluate(tree, values));
        }""",
        [list(map(as_list, trees)), values],
    )
    assert list(map(repr, theirs)) == [
        repr(compile_tree(tree, vocabulary)[0](values, None)) for tree in trees
    ]
