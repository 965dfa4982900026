"""A page that holds only the live board. The test stands in for the server."""

import orjson
from starlette.applications import Starlette
from starlette.requests import Request

from gamebatch.tools.server.boards import BoardPages
from gamebatch.tools.viewer.skin import Skin
from tests.server.board.games import rules_and_setup

SCRIPT = """
import { createLiveBoard, spotOf } from "board";
import { DATA } from "gamebatch/tools/server/page/app.js";
const live = createLiveBoard(DATA.art, { onGesture: async (gesture) => {
  const answer = JSON.parse(await makeMove(gesture));
  answer.message ? live.refuse(answer) : (window.busyFor = live.show(answer, { animate: true }));
  document.body.dataset.answers = ++answers;
} });
let answers = 0;
live.show(DATA.frame);
Object.assign(window, { live, spotOf });
"""
KEY_TOWARD = """(element) => element === document.activeElement ? "Enter"
  : element.compareDocumentPosition(document.activeElement) & Node.DOCUMENT_POSITION_FOLLOWING
  ? "Shift+Tab" : "Tab"
"""
DESKTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}


class Host:
    """It shows the game to the player to move, or with `is_author`, to one who sees everything."""

    def __init__(self, context, scenario, is_author=False, plugins=()):
        rules, setup = rules_and_setup(scenario, plugins)
        table = rules.web_app()
        self.game, self.is_author = table.follow(setup), is_author
        self.made, self.errors = [], []
        request = Request({"type": "http", "path": "/", "headers": [], "app": Starlette()})
        response = BoardPages(table, Skin(None)).page(
            request, "Board", "", "", {"main": SCRIPT}, {"frame": self.frame()}
        )
        self.page = context.new_page()
        self.page.set_default_timeout(10_000)
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.expose_function("makeMove", lambda gesture: self._answer(gesture))
        self.page.set_content(response.body.decode())

    def frame(self):
        return self.game.frame(None if self.is_author else self.game.state.current_player)

    def _answer(self, gesture):
        move = self.game.move_for(gesture["action"], gesture["from"], gesture["to"])
        self.made.append(move.to_json())
        refusal = self.game.play(move)
        return orjson.dumps(refusal._asdict() if refusal else self.frame()).decode()

    def answered(self, count):
        """The moves that were tried, once there are this many."""
        self.page.locator(f"body[data-answers='{count}']").wait_for()
        return self.made

    def at(self, spot):
        """The element of a spot. That of a row is its first empty place."""
        kind, first, *second = spot.split(":")
        if kind == "hand":
            return self.page.locator(f"#hand{first} .card").nth(int(second[0]))
        if kind == "card":
            return self.page.locator(f".slot[data-x='{first}'][data-y='{second[0]}'] .card")
        return self.page.locator(
            f"#hero{first} .card" if kind == "hero" else f".slot[data-x='{first}']:empty"
        ).first

    def button(self, name):
        return self.page.locator("#controls").get_by_role("button", name=name)

    def lit(self, mark="target"):
        return set(self.page.eval_on_selector_all(f"#board .{mark}", "(found) => found.map(spotOf)"))

    def prompt(self):
        return self.page.inner_text("#prompt")


def centre(element):
    box = element.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


class Clicks:
    screen = DESKTOP

    def __init__(self, host):
        self.host, self.page = host, host.page

    def press(self, element):
        element.click()

    def aim(self, source, target, action=None):
        self.press(self.host.at(source))
        if action:
            self.press(self.host.button(action))
        self.press(self.host.at(target))


class Taps(Clicks):
    screen = PHONE

    def press(self, element):
        element.tap()


class MouseDrags(Clicks):
    def aim(self, source, target, action=None):
        if action:
            self.press(self.host.at(source))
            self.press(self.host.button(action))
        self.drag(centre(self.host.at(source)), centre(self.host.at(target)))

    def drag(self, start, end):
        self.page.mouse.move(**start)
        self.page.mouse.down()
        self.page.mouse.move(**end, steps=3)
        self.page.mouse.up()


class TouchDrags(MouseDrags, Taps):
    def drag(self, start, end):
        session = self.page.context.new_cdp_session(self.page)
        halfway = {axis: (start[axis] + end[axis]) / 2 for axis in "xy"}
        for kind, points in [("Start", [start]), ("Move", [halfway]), ("Move", [end]), ("End", [])]:
            session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})


class Keys(Clicks):
    def press(self, element):
        handle = element.element_handle()
        for _ in range(80):
            key = handle.evaluate(KEY_TOWARD)
            self.page.keyboard.press(key)
            if key == "Enter":
                return
        raise AssertionError(f"Tab does not reach {element}")
