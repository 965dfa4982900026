"""The page at /decks, and the requests that it makes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gamebatch.documents.document import decode
from gamebatch.documents.records import Field, Fields, Record
from gamebatch.documents.shapes import COUNT, TEXT, Integer, ListOf, Name, Shape
from gamebatch.documents.text import Json, legible
from gamebatch.system.assets import page_asset
from gamebatch.tools.server.boards import BoardPages
from gamebatch.tools.server.decks.shelf import DeckBuilder, Shelf, Shelved
from gamebatch.tools.server.decks.trials import Trial, Trials
from gamebatch.tools.server.messages import RefusedError, json_response, read_request
from gamebatch.tools.server.pages import page
from gamebatch.tools.server.site import Section, Site
from gamebatch.tools.server.visitors import visitor_of
from gamebatch.tools.viewer.html import fill

# An imported deck's name is its file's, and then its place in that file.
_ROOM_FOR_A_PLACE = len(" P1 deck 10")


def decks_section(site: Site, boards: BoardPages, shelf: Shelf, builder: DeckBuilder) -> Section:
    decks = _Decks(site, boards, shelf, builder)
    routes = [
        Route("/decks", decks.page),
        Route("/api/decks", decks.choices),
        Route("/api/decks", decks.add, methods=["POST"]),
        Route("/api/decks/review", decks.review, methods=["POST"]),
        Route("/api/decks/export", decks.export, methods=["POST"]),
        Route("/api/decks/import", decks.add_from_file, methods=["POST"]),
        Route("/api/decks/{id}", decks.one),
        Route("/api/decks/{id}", decks.replace, methods=["PUT"]),
        Route("/api/decks/{id}", decks.remove, methods=["DELETE"]),
        Route("/api/trial", decks.trial),
        Route("/api/trial", decks.start_trial, methods=["POST"]),
        Route("/api/trial", decks.stop_trial, methods=["DELETE"]),
    ]
    return Section(routes, decks.lifespan)


class _Decks:
    def __init__(self, site: Site, boards: BoardPages, shelf: Shelf, builder: DeckBuilder) -> None:
        self._limits = site.limits
        self._boards = boards
        self._shelf = shelf
        self._builder = builder
        self._draft = builder.draft_shape()
        self._catalogue = builder.catalogue()
        self._trials = Trials(site.limits)

    @asynccontextmanager
    async def lifespan(self) -> AsyncIterator[None]:
        try:
            yield
        finally:
            for trial in self._trials.running().values():
                await asyncio.to_thread(trial.stop)

    async def page(self, request: Request) -> Response:
        boards, builder, limits = self._boards, self._builder, self._limits
        body = fill(
            "server/decks.html", limits=limits, limits_text=builder.limits_text(), bots=builder.bots()
        )
        modules = {"main": _asset("main.js"), "card-painter": builder.script()}
        data = {
            "art": boards.art,
            "cards": self._catalogue,
            "decks": self._shelf.choices(visitor_of(request).id),
            "mostCards": limits.deck_cards,
        }
        return page(request, "Decks", body, boards.source.style + _asset("decks.css"), modules, data)

    async def choices(self, request: Request) -> Response:
        return json_response({"decks": self._shelf.choices(visitor_of(request).id)})

    async def one(self, request: Request) -> Response:
        return json_response(self._shelf.find(visitor_of(request).id, request.path_params["id"])._asdict())

    async def add(self, request: Request) -> Response:
        fields = await self._read(request, name=TEXT, deck=self._draft)
        (added,) = self._shelf.add(visitor_of(request).id, [(self._name(fields["name"]), fields["deck"])])
        return json_response(added._asdict())

    async def replace(self, request: Request) -> Response:
        fields = await self._read(request, name=TEXT, deck=self._draft, revision=COUNT)
        name = self._name(fields["name"])
        new = Shelved(request.path_params["id"], name, fields["deck"], fields["revision"])
        return json_response(self._shelf.replace(visitor_of(request).id, new)._asdict())

    async def remove(self, request: Request) -> Response:
        fields = await self._read(request, revision=COUNT)
        self._shelf.remove(visitor_of(request).id, request.path_params["id"], fields["revision"])
        return json_response({})

    async def review(self, request: Request) -> Response:
        deck = (await self._read(request, deck=self._draft))["deck"]
        builder = self._builder
        return json_response({"problems": builder.problems(deck), "changed": builder.changed_cards(deck)})

    async def export(self, request: Request) -> Response:
        fields = await self._read(request, name=TEXT, deck=self._draft)
        return json_response(self._builder.exported(self._name(fields["name"]), fields["deck"]))

    async def add_from_file(self, request: Request) -> Response:
        fields = await self._read(request, file=TEXT, text=TEXT)
        # Finding the place of an error in a large file takes a while.
        decks, notes = await asyncio.to_thread(self._decks_in, fields["file"], fields["text"])
        added = self._shelf.add(visitor_of(request).id, decks)
        return json_response(
            {"added": [{"id": each.id, "name": each.name} for each in added], "notes": notes}
        )

    async def trial(self, request: Request) -> Response:
        trial = self._trials.latest(visitor_of(request).id)
        return json_response(trial.report if trial else None)

    async def start_trial(self, request: Request) -> Response:
        visitor_id, builder, limits = visitor_of(request).id, self._builder, self._limits
        fields = await self._read(
            request,
            name=TEXT,
            deck=self._draft,
            against=ListOf(TEXT, 1, limits.decks_of_a_visitor * 2),
            bot=Name("bot", builder.bots()),
            games=Integer(2, limits.trial_games),
        )
        if problems := builder.problems(fields["deck"]):
            raise RefusedError(400, f"This deck cannot be played. {problems[0]}")
        if fields["games"] % 2:
            raise RefusedError(400, "Games are played in pairs, so their number must be even.")
        if fields["games"] * len(fields["against"]) > limits.trial_games:
            raise RefusedError(400, f"A trial has {limits.trial_games:,} games at the most. Pick fewer.")
        others = [self._shelf.playable(visitor_id, each, allow_changed=True) for each in fields["against"]]
        decks = [fields["deck"], *(self._shelf.find(visitor_id, each).deck for each in fields["against"])]
        about = {"name": self._name(fields["name"]), "deck": fields["deck"], "bot": fields["bot"]}
        names = [deck["name"] for deck in others]
        pairing = await asyncio.to_thread(builder.pairing, decks, fields["bot"])
        trial = Trial(pairing, names, fields["games"], about)
        self._trials.start(visitor_id, trial)
        return json_response(trial.report)

    async def stop_trial(self, request: Request) -> Response:
        if trial := self._trials.latest(visitor_of(request).id):
            await asyncio.to_thread(trial.stop)
        return await self.trial(request)

    async def _read(self, request: Request, **shapes: Shape[Json]) -> Fields:
        fields = {key: Field(shape, required=True) for key, shape in shapes.items()}
        return await read_request(request, Record(fields, closed=True), self._limits)

    def _name(self, given: str) -> str:
        name, most = _one_line(given), self._limits.name_length
        if not 1 <= len(name) <= most:
            raise RefusedError(400, f"A deck needs a name of 1 to {most} characters.")
        return name

    def _decks_in(self, file: str, text: str) -> tuple[list[tuple[str, Json]], list[str]]:
        most = self._limits.name_length
        stem = _one_line(file).removesuffix(".json")[: most - _ROOM_FOR_A_PLACE].strip() or "Imported"
        document = decode(file, text.encode())
        decks, notes = self._builder.imported(document, stem, self._limits.decks_of_a_visitor)
        return [(_one_line(name)[:most], deck) for name, deck in decks], notes


def _one_line(name: str) -> str:
    return legible(" ".join(name.split()))


_asset = partial(page_asset, __package__)
