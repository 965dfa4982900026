"""The sections as one app, behind the guards."""

import sqlite3
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from gamebatch.documents.errors import LocatedError
from gamebatch.tools.server.guards import Guards
from gamebatch.tools.server.messages import RefusedError, json_response, not_stored
from gamebatch.tools.server.pages import page
from gamebatch.tools.server.site import Section, Site
from gamebatch.tools.server.visitors import Visitors
from gamebatch.tools.viewer.html import fill


def create_app(
    site: Site,
    sections: Sequence[Section],
    visitors: Visitors,
    names: Collection[str] | None,
    public: str | None,
) -> ASGIApp:
    """`names` are those of this machine on a network, or None if the server is on loopback.

    `public` is the origin at which a proxy shows the app.
    """

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            for section in sections:
                await stack.enter_async_context(section.lifespan())
            yield

    async def become_owner(request: Request) -> Response:
        if not visitors.redeem(request.path_params["key"]):
            raise RefusedError(403, "This is not the owner's link of this server.")
        return RedirectResponse(
            "/record" if site.given else "/", 303, {"Set-Cookie": visitors.owner_header()}
        )

    routes = [Route("/owner/{key}", become_owner), *(route for each in sections for route in each.routes)]
    explained = (RefusedError, LocatedError, HTTPException, ClientDisconnect, sqlite3.Error)
    handlers = dict.fromkeys(explained, _explain)
    app = Starlette(routes=routes, lifespan=lifespan, exception_handlers=handlers)
    return Guards(app, visitors, site.limits, names, public)


async def _explain(request: Request, error: Exception) -> Response:
    """A page for a person who followed a link, and JSON for a script."""
    if isinstance(error, sqlite3.Error):
        error = not_stored(error)
    status, message = 400, str(error)
    if isinstance(error, RefusedError):
        status = error.status
    elif isinstance(error, HTTPException):
        status = error.status_code
        message = "There is no such page." if status == 404 else error.detail
    if "text/html" in request.headers.get("accept", ""):
        return page(request, "Sorry", fill("server/error.html", message=message), status=status)
    return json_response({"error": message}, status)
