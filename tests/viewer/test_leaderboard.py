from tests.arena.test_faults import FAULTY, FLAGS
from tests.support import write


def test_a_faults_link_opens_the_marked_move_and_the_page_fits_a_phone(cli, open_page):
    write("bot.py", FAULTY)
    assert cli("tournament", f"{'long' * 15}=bot.py", "random", "greedy", "--games", 2, *FLAGS).exit_code == 0
    page = open_page("t/index.html", viewport={"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert "in think" in page.locator(".problem pre").first.inner_text()
    page.locator(".problem", has_text="illegal answer").locator(".places a").first.click()
    assert "The referee ended its turn" in page.locator("#comment").inner_text()
    assert "endPlayerTurn" in page.locator("#command").inner_text()
