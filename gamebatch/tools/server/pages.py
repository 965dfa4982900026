"""The frame around every page. A page holds its own style and script, and may reach only this server."""

from functools import partial

from starlette.requests import Request
from starlette.responses import HTMLResponse

from gamebatch.documents.exact_json import dumps
from gamebatch.documents.text import Json
from gamebatch.system.assets import page_assets
from gamebatch.tools.viewer import html

_LINKS = {"/": "Play", "/decks": "Decks", "/record": "Record a test"}


asset = partial(page_assets, __package__)


def page(
    request: Request,
    title: str,
    body: str,
    style: str = "",
    script: str = "",
    data: Json = None,
    status: int = 200,
) -> HTMLResponse:
    """The script finds `data` as DATA, and can use the viewer's dom.js and our app.js."""
    frame = html.fill("server/frame.html", links=_LINKS, path=request.url.path)
    script = "\n".join(['"use strict";', html.asset("dom.js"), asset("app.js"), script])
    content = html.document(
        f"{title} - gamebatch",
        frame + body,
        asset("app.css") + style,
        script,
        dumps(data),
        is_served=True,
    )
    return HTMLResponse(content, status)
