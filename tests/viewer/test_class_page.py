"""The class page in a browser."""

import pytest

from gamebatch.tools.grading.class_page import write_class_page
from gamebatch.tools.grading.marks import Grade, Mark
from gamebatch.tools.grading.records import Records
from gamebatch.tools.grading.terms import Adjustment, Terms

TESTS = ["a", "b"]
GRADES = [
    Grade("Ana", marks=(Mark("a", 9, 9), Mark("b", 0, 1, False, "failed", ("<i>placeCard",), ("differs",)))),
    Grade(
        "Bo",
        "build-failed",
        ("no main",),
        (Mark("a", 0, 9, False, "skipped"), Mark("b", 0, 1, False, "skipped")),
    ),
    Grade("Ștefan", marks=(Mark("a", 9, 9), Mark("b", 1, 1))),
]


@pytest.fixture
def page(tmp_path, open_page):
    write_class_page(Records(str(tmp_path)).own_files(), TESTS, lambda: iter(GRADES))
    return open_page(tmp_path / "index.html", viewport={"width": 360, "height": 700})


def names(page):
    return page.locator("tbody tr:visible td:first-child").all_inner_texts()


def test_ordering_and_finding(page):
    page.select_option("#order", label="lowest score first")
    assert names(page) == ["Bo", "Ana", "Ștefan"]
    page.select_option("#order", label="highest score first")
    assert names(page) == ["Ștefan", "Ana", "Bo"]
    page.select_option("#order", label="by name")
    assert names(page) == ["Ana", "Bo", "Ștefan"]
    page.fill("#find", "stef")
    assert names(page) == ["Ștefan"]


def test_a_tap_shows_the_fault(page):
    page.click("td.failed")
    assert page.inner_text("#chosen") == "Ana, b: <i>placeCard"


def test_a_build_that_failed_has_its_cause_and_fails_no_test(page):
    page.click("summary:has-text('Bo')")
    assert page.get_by_text("no main").is_visible()
    assert page.locator(".list > div").all_inner_texts() == ["b 1 of the 2 who ran it"]


def test_only_the_grid_scrolls_sideways_on_a_phone(page):
    wide = "all => all.filter(one => one.scrollWidth > one.clientWidth).length"
    assert page.eval_on_selector_all("html, section:not(.grid)", wide) == 0


def test_a_large_class_is_sorted_by_a_part_and_searched_by_id(tmp_path, open_page):
    def grades():
        for number in range(300):
            terms = Terms(f"id{number}", "Ana", adjustments=(Adjustment(number * 7 % 300, False, ""),))
            yield GRADES[0]._replace(submission=f"student {number}", terms=terms)

    write_class_page(Records(str(tmp_path)).own_files(), TESTS, grades)
    page = open_page(tmp_path / "index.html")
    page.select_option("#order", label="highest adjustments first")
    # 257 * 7 leaves 299.
    assert names(page)[0] == "student 257"
    page.fill("#find", "id299")
    assert names(page) == ["student 299"]
