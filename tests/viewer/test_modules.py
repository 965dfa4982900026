"""How browser files are linked, and what a page lets them do."""

import json
import re
import shutil
import subprocess
from graphlib import TopologicalSorter

import pytest

from gamebatch.tools.viewer.html import document
from gamebatch.tools.viewer.modules import imports_of
from tests.support import ROOT, require, write

ESLINT = ROOT / ".node" / "eslint" / "node_modules" / "eslint" / "bin" / "eslint.js"
SOURCES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in ROOT.glob("gamebatch/**/*.js")
}
# What GwentStone supplies under a short name. Every board exports what a replay asks of "board".
SUPPLIED = {
    "board": "gamebatch/games/gwentstone/web/page/live.js",
    "author": "gamebatch/games/gwentstone/web/page/setup.js",
    "card-painter": "gamebatch/games/gwentstone/web/page/deck_cards.js",
}
OWN_BOARD = """
from gamebatch import kit
from tests.games.tic_tac_toe import TicTacToe

class Marks(kit.Board):
    def source(self):
        return kit.BoardSource('<main id="board"></main>', "", open("board.js", encoding="utf-8").read())

    def scene(self, grid):
        return sum(map(bool, grid.squares))

class Showing(kit.Presenter):
    def board(self):
        return Marks()

class Shown(TicTacToe):
    def presenter(self):
        return Showing(self)
"""
CREATE_BOARD = """function createBoard() {
  const draw = ({ scene }) => byId("board").replaceChildren(html("b", {}, `</script>#?%41 é ${scene}`)) ?? 0;
  const nothing = () => [];
  const empty = () => "";
  return { draw, headline: empty, caption: empty, label: empty, keys: {},
    onTurn: nothing, startsTurn: empty, details: nothing };
}"""
IMPORT_DOM = 'import { byId, html } from "gamebatch/tools/viewer/page/dom.js";\n'
ONE_MOVE = {"games": [{"actions": [{"command": "mark", "square": 4}]}]}


def names_in(listing):
    return set(re.findall(r"\w+", re.sub(r" as \w+", "", listing)))


def exports_of(source):
    return names_in(" ".join(re.findall(r"^export (?:async )?(?:\w+ )?(\{.*?\}|\w+)", source, re.MULTILINE)))


def test_every_import_names_a_real_export():
    for path, source in SOURCES.items():
        for listing, name in re.findall(r'^import \{([^}]*)\} from "(.+)";', source, re.MULTILINE):
            is_replays_board = name == "board" and "/viewer/" in path
            exported = {"createBoard"} if is_replays_board else exports_of(SOURCES[SUPPLIED.get(name, name)])
            assert names_in(listing) <= exported, path


def test_no_modules_import_each_other_in_a_circle():
    TopologicalSorter({path: imports_of(source) for path, source in SOURCES.items()}).prepare()


def test_no_module_uses_an_undeclared_name_or_assigns_to_an_import():
    """This covers the files that `make lint-js` exempts too."""
    require(shutil.which("node"), "Node.js is not installed")
    require(ESLINT.is_file(), "run: make lint-js")
    command = ["node", ESLINT, "--no-ignore", "--format", "json", *SOURCES]
    reports = json.loads(subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE).stdout)
    faults = [
        (report["filePath"], message["line"], message["message"])
        for report in reports
        for message in report["messages"]
        if message["ruleId"] in (None, "no-undef", "no-import-assign")
    ]
    assert (len(reports), faults) == (len(SOURCES), [])


@pytest.mark.parametrize("start", ["", IMPORT_DOM + "export "], ids=["plain script", "module"])
def test_a_game_brings_its_own_board(view, start):
    write("shown.py", OWN_BOARD)
    write("board.js", start + CREATE_BOARD)
    page = view(ONE_MOVE, "--rules", "shown.py")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#board") == "</script>#?%41 é 1"


def test_a_board_cannot_import_what_the_page_could_not_hold(cli):
    write("shown.py", OWN_BOARD)
    write("board.js", 'import { x } from "./other.js";\nexport ' + CREATE_BOARD)
    result = cli("view", write("a.json", ONE_MOVE), "--rules", "shown.py", "-o", "a.html")
    assert result.exit_code == 2
    assert 'board script: error: it imports "./other.js"' in result.output


def test_only_the_pages_own_modules_run(browser, tmp_path):
    mark = "document.title += ' {}'".format
    body = f"""<script>{mark("inline")}</script><script src="data:text/javascript,{mark("data")}"></script>
        <img src="data:," onerror="{mark("handler")}">"""
    (tmp_path / "outside.js").write_text(mark("outside"))
    main = f"""{mark("main")};
        const script = Object.assign(document.createElement("script"), {{ src: "outside.js" }});
        script.nonce = document.querySelector("script[nonce]").nonce;
        script.onload = script.onerror = () => (document.body.id = "done");
        document.body.append(script);"""
    path = tmp_path / "page.html"
    path.write_bytes(document("ran:", body, modules={"main": main}))
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(path.as_uri())
        page.wait_for_selector("#done", state="attached")
        assert page.title() == "ran: main"
