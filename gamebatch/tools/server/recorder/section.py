"""The recorder's page and requests."""

import asyncio
from collections.abc import Callable
from functools import partial
from hashlib import sha256
from os import fsencode

from markupsafe import Markup
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gamebatch.documents.records import Field, Record
from gamebatch.documents.shapes import COUNT, TEXT, ListOf
from gamebatch.documents.text import Json, legible
from gamebatch.kit import BoardSource, Options
from gamebatch.replay.rules import names_user_code, reporting_game_errors
from gamebatch.system.assets import page_asset
from gamebatch.tools.server.boards import BoardPages
from gamebatch.tools.server.messages import RefusedError, json_response, read_request, require_owner
from gamebatch.tools.server.recorder.edits import EDIT
from gamebatch.tools.server.recorder.recorder import Recorder
from gamebatch.tools.server.site import Section, Site
from gamebatch.tools.server.visitors import visitor_of
from gamebatch.tools.viewer.html import fill

_REQUIRED = Field(TEXT, required=True)
# "file" is where the scenario came from, and "kit" the key of the artwork and palette that the page has.
_SHOW = Record(
    {
        **dict.fromkeys(("text", "file", "kit"), Field(TEXT)),
        **dict.fromkeys(("game", "step"), Field(COUNT, default=0)),
        "edit": Field(EDIT),
    },
    closed=True,
)
_OPEN = Record({"file": _REQUIRED, "kit": Field(TEXT)}, closed=True)
# "stamp" is that of "file" when the page opened or last saved it.
_SAVE = Record(
    {
        "text": _REQUIRED,
        "name": _REQUIRED,
        "file": Field(TEXT),
        "stamp": Field(TEXT),
        "replace": Field(ListOf(TEXT), default=[]),
    },
    closed=True,
)


class _Queue:
    """Runs work in a thread, one piece at a time, so that games go on meanwhile."""

    def __init__(self, most_waiting: int) -> None:
        self._lock = asyncio.Lock()
        self._places = most_waiting

    async def answer(self, work: Callable[[], Json]) -> Response:
        if not self._places:
            raise RefusedError(429, "The recorder is busy. Try again in a moment.")
        self._places -= 1
        try:
            async with self._lock:
                with reporting_game_errors():
                    return json_response(await run_in_threadpool(work))
        finally:
            self._places += 1


def recorder_section(site: Site, boards: BoardPages) -> Section:
    recorder = Recorder(site)
    tools = site.game.web_app().author().source() or BoardSource(
        _asset("dealing.html"), "", _asset("dealing.js")
    )
    suite = recorder.files
    owners, guests = _Queue(site.limits.waiting_edits), _Queue(site.limits.waiting_edits)

    async def page(request: Request) -> Response:
        data: dict[str, Json] = {"isOwner": False, "storageKey": f"guest of {site.game.name}"}
        if visitor_of(request).is_owner:
            # Another suite may be served at this address tomorrow.
            key = sha256(fsencode(f"{suite.root}\n{suite.given_file}\n{site.game.name}")).hexdigest()
            data = {"isOwner": True, "storageKey": key, "given": suite.given_file}
            data |= {"root": legible(suite.root), "codeFlag": _code_flag(site.options)}
        beside = fill("server/recorder.html", is_owner=data["isOwner"], setup_tools=Markup(tools.markup))
        modules = {"main": _asset("recorder.js"), "author": tools.script}
        return boards.page(
            request, "Record a test", beside, _asset("recorder.css") + tools.style, modules, data
        )

    async def show(request: Request) -> Response:
        fields, is_owner = await read_request(request, _SHOW, site.limits), visitor_of(request).is_owner
        return await (owners if is_owner else guests).answer(lambda: recorder.show(fields, is_owner))

    async def tests(request: Request) -> Response:
        require_owner(request)
        return await owners.answer(lambda: [file for file in suite.names() if legible(file) == file])

    async def open_test(request: Request) -> Response:
        require_owner(request)
        fields = await read_request(request, _OPEN, site.limits)
        return await owners.answer(lambda: recorder.open(fields))

    async def save(request: Request) -> Response:
        require_owner(request)
        fields = await read_request(request, _SAVE, site.limits)
        return await owners.answer(lambda: recorder.save(fields))

    return Section(
        [
            Route("/record", page),
            Route("/api/record/show", show, methods=["POST"]),
            Route("/api/record/tests", tests),
            Route("/api/record/open", open_test, methods=["POST"]),
            Route("/api/record/save", save, methods=["POST"]),
        ]
    )


def _code_flag(options: Options) -> str | None:
    """The flag that a saved test needs, since no file can load code."""
    if options.code:
        return "--plugin"
    return "--rules" if names_user_code(options) else None


_asset = partial(page_asset, __package__)
