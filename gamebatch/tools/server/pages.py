"""The frame around every page. A page holds its own style and script, and may reach only this server."""

from collections.abc import Mapping
from functools import partial

from starlette.requests import Request
from starlette.responses import HTMLResponse

from gamebatch.documents.exact_json import dumps
from gamebatch.documents.text import Json
from gamebatch.system.assets import page_asset
from gamebatch.tools.viewer import html

_LINKS = {"/": "Play", "/decks": "Decks", "/record": "Record a test"}


asset = partial(page_asset, __package__)


def page(
    request: Request,
    title: str,
    body: str,
    style: str = "",
    modules: Mapping[str, str] | None = None,
    data: Json = None,
    status: int = 200,
) -> HTMLResponse:
    """The module named "main" runs. page/app.js exports `data` as DATA."""
    served = {route.path for route in request.app.routes}
    links = {path: label for path, label in _LINKS.items() if path in served}
    frame = html.fill("server/frame.html", links=links, path=request.url.path)
    content = html.document(
        f"{title} - gamebatch",
        frame + body,
        asset("app.css") + style,
        modules,
        dumps(data),
        is_served=True,
    )
    return HTMLResponse(content, status)
