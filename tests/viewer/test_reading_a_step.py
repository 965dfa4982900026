"""What a step's panel tells, and the cards that it marks."""

from tests.packs import place
from tests.support import ROOT, position

THREE = [["Sentinel"] * 3, [], [], ["Sentinel"]]
MARKED = """() => Object.fromEntries([...document.querySelectorAll("#board [data-letter]")].map((marked) => {
  const { x, y } = marked.closest(".slot")?.dataset ?? {};
  return [marked.dataset.letter, x ? `${x},${y}` : marked.closest(".hand, .hero").id];
}))"""


def attack(attacker, attacked):
    places = {"cardAttacker": attacker, "cardAttacked": attacked}
    return {"command": "cardUsesAttack"} | {key: {"x": x, "y": y} for key, (x, y) in places.items()}


def test_a_choice_names_the_card_that_asks(view):
    page = view(ROOT / "input" / "expansion" / "night-piper.json", fragment="#step=4")
    assert page.inner_text("#choice").startswith("Night Piper asks player 1: Choose a minion from your hand")


def test_an_event_tells_which_of_several_cards_it_means(view):
    page = view(
        position(attack((3, 0), (0, 1)), {"command": "getPlayerTurn"}, table=THREE), fragment="#step=0"
    )
    assert page.locator("#events .gist").first.text_content() == "SentinelA is attacked by SentinelB"
    assert page.evaluate(MARKED) == {"A": "0,1", "B": "3,0"}
    page.keyboard.press("ArrowRight")
    assert page.evaluate(MARKED) == {}


def test_a_dead_cards_mark_goes_to_no_other(view):
    table = [[{"name": "Sentinel", "health": 1}, "Sentinel"], [], [], ["Sentinel"]]
    page = view(position(attack((3, 0), (0, 0)), table=table), fragment="#step=0")
    assert page.locator("#events .gist").first.text_content() == "Sentinel is attacked by SentinelA"
    assert page.evaluate(MARKED) == {"A": "3,0"}


def test_a_refusal_marks_its_aims_and_shows_its_rule(view):
    scenario = position(
        attack((3, 0), (0, 4)), place("Warden"), table=THREE, hands=[["Warden"], []], mana=[0, 0]
    )
    page = view(scenario, fragment="#step=0")
    assert page.evaluate(MARKED) == {"A": "3,0", "B": "0,4"}
    page.keyboard.press("ArrowRight")
    assert page.evaluate(MARKED) == {"A": "hand1"}
    assert page.inner_text("#rule") == "Rule 5.1.2: Refused when it costs more mana than the player has."
    page.select_option("#viewer", "2")
    assert "Warden" not in page.locator("#detail").text_content()


def test_an_event_opens_to_show_its_rule(view):
    page = view(position(attack((3, 0), (0, 1)), table=THREE), fragment="#step=0")
    assert "does not hit back" not in page.inner_text("#events")
    page.locator("#events summary").first.click()
    assert "does not hit back" in page.inner_text("#events")
