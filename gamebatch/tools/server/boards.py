"""A board on which moves are made, and the page around it."""

from functools import cached_property
from typing import Any

from starlette.requests import Request
from starlette.responses import HTMLResponse

from gamebatch.documents.records import Field, Record
from gamebatch.documents.shapes import TEXT
from gamebatch.documents.text import Json
from gamebatch.kit import BoardSource, WebApp
from gamebatch.tools.server.pages import asset, page
from gamebatch.tools.viewer import html
from gamebatch.tools.viewer.rule_texts import rule_texts
from gamebatch.tools.viewer.skin import Skin

# What the board's script gives to `onGesture`.
GESTURE = Record({key: Field(TEXT, required=True) for key in ("action", "from", "to")})


class BoardPages:
    """Makes the pages that draw cards. The skin is checked at once, and raises ScenarioError."""

    def __init__(self, app: WebApp[Any], skin: Skin) -> None:
        self._presenter = app.game.presenter()
        self.art: dict[str, Json]
        if looks := skin.looks(app.skin_terms()):
            self.art = {"artwork": app.artwork(looks.look), "animations": looks.animations}
        else:
            self.art = {"artwork": {"cards": self._presenter.cards()}}
        self.source = app.source() or BoardSource(
            '<main id="board" aria-label="The table"></main>',
            html.asset("plain.css") + asset("board.css"),
            asset("board.js"),
        )

    @cached_property
    def rules(self) -> dict[str, str]:
        return rule_texts(self._presenter.rules_page())

    def page(
        self,
        request: Request,
        title: str,
        beside: str,
        style: str,
        modules: dict[str, str],
        data: dict[str, Json],
    ) -> HTMLResponse:
        """The board, with the HTML of `beside` at its side. The module "main" imports from "board"."""
        body = f'{self.source.markup}{asset("controls.html")}<aside id="side">{beside}</aside>'
        style = asset("table.css") + self.source.style + style
        modules = modules | {"board": self.source.script}
        return page(request, title, body, style, modules, data | {"art": self.art, "rules": self.rules})
