import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamebatch.documents.lookalikes import reveal, reveal_in_strings, show_pair
from gamebatch.tools.golden.compare import compare
from tests.support import plain_scenario, write

CYRILLIC_MIRAJ = "Mir\u0430j"


def report(expected, actual):
    return "\n".join(compare(expected, actual).describe())


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (CYRILLIC_MIRAJ, r"Mir\u0430j"),
        ("\u0421\u043e\u0440", r"\u0421\u043e\u0440"),
        ("G\u03bfliath", r"G\u03bfliath"),
        ("The  Ripper", r"The\u0020\u0020Ripper"),
        ("Miraj ", r"Miraj\u0020"),
        (" Miraj", r"\u0020Miraj"),
        ("The\u00a0Ripper", r"The\u00a0Ripper"),
        ("e\u0301", r"e\u0301"),
        ("\uff2diraj", r"\uff2diraj"),
        ("it\u2019s", r"it\u2019s"),
    ],
)
def test_look_alikes_are_spelled_out_on_every_kind_of_line(text, shown):
    assert f'got "{shown}"' in report([{"name": "x"}], [{"name": text}])
    assert f'["{shown}"]: extra 1' in report([{"x": 1}], [{text: 1}])
    assert f'["{shown}"].a: expected 1' in report([{text: {"a": 1}}], [{text: {"a": 2}}])
    assert f'is missing: {{"name":"{shown}"}}' in report([{"name": text}], [])
    assert f'is extra: {{"{shown}":1}}' in report([], [{text: 1}])
    assert f'cards[0]: missing "{shown}"' in report([{"cards": [text]}], [{"cards": []}])
    assert f'{{"command":"{shown}"}}' in report([{"command": "x"}], [{"command": text}])


@pytest.mark.parametrize(
    "text", ["The Ripper", "\u0218tefan", "\u0434\u0440\u0430\u043a\u043e\u043d", "HP\u56de\u5fa9"]
)
def test_ordinary_text_stays_readable(text):
    assert reveal(text) == text


def test_the_first_difference_is_spelled_out_even_within_one_script():
    assert show_pair("\u0218tefan", "\u015etefan", 60) == (r'"\u0218tefan"', r'"\u015etefan"')


@given(st.sampled_from(["a", " ", "\u0430", "\u200b", "\U0001f600", "\x00"]), st.integers(0, 5000))
def test_a_late_difference_is_in_view(filler, length):
    left, right = show_pair(filler * length + "X" + "z" * 500, filler * length + "Y" + "z" * 500, 120)
    assert "X" in left
    assert "Y" in right
    assert len(left) <= 120


def test_long_keys_that_differ_late_are_told_apart():
    printed = report([{"k" * 300 + "X": 1}], [{"k" * 300 + "Y": 1}])
    assert 'kX"]: missing' in printed
    assert 'kY"]: extra' in printed


def test_zero_and_minus_zero_are_shown():
    assert "expected 0.0, got -0.0" in report([{"a": 0.0}], [{"a": -0.0}])


@pytest.mark.parametrize(
    ("expect", "shown"),
    [
        ({"output": CYRILLIC_MIRAJ}, r'"Mir\u0430j"'),
        ({"output": {"m\u0430na": 1}}, r'"m\u0430na"'),
        ({"error": "Not  enough"}, r'"Not\u0020\u0020enough"'),
    ],
)
def test_a_failed_expectation_spells_them_out(cli, expect, shown):
    scenario = plain_scenario({"command": "getPlayerHero", "playerIdx": 1, "expect": expect})
    assert shown in cli("run", write("s.json", scenario)).stderr


def test_the_spaces_between_json_strings_are_not_odd():
    assert reveal_in_strings('{"a": ["b", "c "]}') == '{"a": ["b", "c\\u0020"]}'
