"""The rules page and the tests keep up with each other."""

import re

from gamebatch.games.gwentstone.engine.rules import REFUSALS
from tests.rules.refusals import RULES
from tests.support import ROOT

PAGE = (ROOT / "docs" / "rules.md").read_text(encoding="utf-8")
NUMBER = r"((?:[1-69]|10)(?:\.\d+)+)"


def test_every_rule_has_a_test_named_after_it():
    rules = {*re.findall(rf"\*\*{NUMBER}\*\*", PAGE), *re.findall(rf"^\| {NUMBER} \|", PAGE, re.MULTILINE)}
    sources = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "tests").rglob("test_*.py"))
    tested = {number.replace("_", ".") for number in re.findall(r"def test_(\d+(?:_\d+)+)_[a-z]", sources)}
    assert {"1.1", "4.14", "5.1", "5.6.4", "6.9"} <= rules
    assert sorted(rules - tested) == [], "name a test after each, as in test_5_1_2_..."


def test_the_page_gives_the_tested_messages_in_order():
    listed = re.findall(r"^\| (5\.\d+\.\d+) \|.*\| `(.+)` \|$", PAGE, re.MULTILINE)
    assert [pair for pair in listed if pair[0] in RULES] == [
        (rule, text) for rule, (_, text) in RULES.items()
    ]
    assert listed == list(REFUSALS.values())
