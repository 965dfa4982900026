from pathlib import Path

import pytest

from tests.support import write


@pytest.fixture
def open_page(browser):
    """Opens a file, and fails the test if the page errs, opens a dialog or asks for anything else."""
    contexts, trouble = [], []

    def open_page(path, fragment="", **options):
        contexts.append(browser.new_context(**{"reduced_motion": "reduce", "offline": True} | options))
        page = contexts[-1].new_page()
        page.on("pageerror", trouble.append)
        page.on("dialog", lambda dialog: (trouble.append(dialog), dialog.dismiss()))
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))
        page.goto(Path(path).resolve().as_uri() + fragment)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []


@pytest.fixture
def view(cli, open_page):
    def view(scenario, *flags, fragment="", **options):
        source = scenario if isinstance(scenario, Path) else write("scenario.json", scenario)
        result = cli("view", source, "-o", "replay.html", *flags)
        assert result.exit_code == 0, result.output
        return open_page("replay.html", fragment, **options)

    return view
