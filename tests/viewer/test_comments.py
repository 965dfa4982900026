from tests.packs import END
from tests.support import position


def test_a_comment_is_shown_at_its_step_and_marked_in_the_list(view):
    comments = ["The referee ended <b>this</b> turn.\nThe bot was late.", None, {"why": 1}, ""]
    scenario = position(END, *(END | {"comment": comment} for comment in comments))
    page = view(scenario, fragment="#game=0&step=1")
    assert page.inner_text("#comment") == f"✎ Comment: {comments[0]}"
    assert page.locator(".row:has(.commented) .number").all_inner_texts() == ["1", "3"]
    page.keyboard.press("ArrowRight")
    assert page.locator("#comment").count() == 0
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#comment") == '✎ Comment: {"why":1}'
