import pytest

from gamebatch.documents.markdown import code, table, text
from gamebatch.tools.viewer.rule_texts import rule_texts
from tests.support import invoke


@pytest.fixture(scope="module")
def texts():
    return rule_texts(invoke("rules", "--pack", "expansion").stdout)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("5.2.4", "Refused when the enemy has a tank, and the target is not one."),
        ("5.0.2", "Refused when handIdx is past the end of the hand."),
        ("4.3", "The Ripper: Hostile ability: lowers the target's attack by 2, stopping at 0."),
        ("6.4", "getPlayerTurn: The player to move, 1 or 2."),
        ("6.10", "getChoice: The pending choice, or null."),
        (
            "3.4",
            "A player wins by bringing the enemy hero to 0 health or below, and a negative value is shown as "
            "it is (open: other engines print 0, or leave it out).",
        ),
    ],
)
def test_a_rule_is_found_by_its_number(texts, rule, words):
    assert texts[rule] == words


def test_a_packs_words_come_back_as_they_were_written():
    words = "a | b *c* [d](e) `f` snake_case \\"
    page = table(("rule", "command", "what it does"), [["7", code("`go`"), text(words)]])
    assert rule_texts(page) == {"7": f"`go`: {words}"}


def test_an_error_message_alone_is_no_text():
    assert rule_texts(table(("rule", "error"), [["1", code("No.")]])) == {}
