import pytest

from tests.server.hosting import Server


@pytest.fixture
def serve(tmp_path):
    """Starts `gamebatch serve` in the test's folder, and fails the test if it prints a traceback."""
    servers = []

    def serve(*arguments, **limits):
        servers.append(Server(tmp_path, *arguments, **limits))
        return servers[-1]

    yield serve
    for server in servers:
        server.kill()
        assert "Traceback" not in server.log.read_text(), server.log.read_text()


@pytest.fixture
def visit(browser):
    """Opens a page as a new visitor, and fails the test if it errs or asks any other server for anything."""
    contexts, trouble = [], []

    def answer(dialog):
        if dialog.type != "beforeunload":
            trouble.append(dialog)
        dialog.accept()

    def visit(server, path="/", is_owner=False, **options):
        def watch(page):
            page.on("pageerror", trouble.append)
            page.on("dialog", answer)
            page.on(
                "console", lambda message: "Security Policy" in message.text and trouble.append(message.text)
            )

        own = (server.url + "/", "blob:", "data:")
        context = browser.new_context(**{"reduced_motion": "reduce"} | options)
        contexts.append(context)
        context.on("page", watch)
        context.on("request", lambda request: request.url.startswith(own) or trouble.append(request.url))
        page = context.new_page()
        if is_owner:
            context.request.get(server.url + server.owner_path)
        page.goto(server.url + path)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert trouble == []
