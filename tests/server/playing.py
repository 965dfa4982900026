"""Playing through the pages, as a person would."""

import socket
import threading
from contextlib import suppress

# Whether the page has shown all that it received.
IS_SETTLED = "game.shown !== null && !game.isAnimating"


def game_module(page):
    """What the page's game.js exports."""
    return page.evaluate_handle("import('main')")


def wait_until(page, condition):
    """`wait_for_function` would need eval, which the page's policy forbids, unless it is given a function."""
    page.wait_for_function(f"(game) => {condition}", arg=game_module(page))


def version(page):
    return game_module(page).evaluate("(game) => game.shown.version")


def wait_for_version(page, number):
    wait_until(page, f"{IS_SETTLED} && game.shown.version >= {number}")


def read_the_guide(page):
    """A newcomer gets it at their first turn. Reading it in the lobby does as well."""
    page.click("button:text-is('How to play'):visible")
    page.click("text=Got it")


def start(page, tile, name="Ann"):
    read_the_guide(page)
    page.fill("#name", name)
    page.click(f".start:has-text('{tile}')")
    if tile == "Share this screen":
        page.click("#naming >> text=Start")
    page.wait_for_url("**/games/*")
    wait_until(page, IS_SETTLED)


def join(page, name="Bob"):
    read_the_guide(page)
    page.fill("#name", name)
    page.click("text=Join the game")
    page.wait_for_selector("#concede")


def is_to_move(page):
    return page.inner_text("#turn") == "Your turn"


def end_turn(page):
    before = version(page)
    page.click("#turn-buttons button:has-text('End turn')")
    wait_for_version(page, before + 1)


def make_a_move(page):
    """Follows the lights: a glowing minion or card, then a lit target, the hero if it is one."""
    before = version(page)
    ready = page.locator("#board :is(.slot, .hand) .ready")
    if not ready.count():
        return end_turn(page)
    ready.first.click()
    if page.is_visible("text=Choose what it does."):
        page.click("#choices >> text=Attack")
    hero, targets = page.locator(".hero .target"), page.locator("#board .target")
    next(each for each in (hero, targets, page.locator("#choices button")) if each.count()).first.click()
    return wait_for_version(page, before + 1)


def table(page):
    return page.eval_on_selector_all(".slot, .hero", "all => all.map(each => each.firstChild?.ariaLabel)")


def hand(page, seat):
    return page.eval_on_selector_all(f"#hand{seat} .card", "all => all.map(each => each.ariaLabel)")


class Cable:
    """Stands between a browser and a test's server. While `is_dead`, it loses all and closes nothing."""

    def __init__(self, server):
        self.is_dead = False
        self._port = server.port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._ends = []
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        for end in (self._listener, *self._ends):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                far = socket.create_connection(("127.0.0.1", self._port))
                self._ends += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError):
            while (chunk := source.recv(65536)) and not self.is_dead:
                sink.sendall(chunk)
            if not self.is_dead:
                sink.shutdown(socket.SHUT_WR)
