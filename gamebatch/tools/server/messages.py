"""JSON in and out of a request, and refusing one."""

import logging
import sqlite3
from typing import TypeVar

from starlette.requests import Request
from starlette.responses import Response

from gamebatch.documents.document import decode
from gamebatch.documents.exact_json import dumps
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import Shape
from gamebatch.documents.text import Json
from gamebatch.tools.server.limits import Limits
from gamebatch.tools.server.visitors import visitor_of

T = TypeVar("T")


class RefusedError(Exception):
    """Becomes a response with this status. The message is a sentence for the visitor."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def not_stored(error: sqlite3.Error) -> RefusedError:
    logging.getLogger(__name__).error("error: cannot write to the database: %s", error)
    return RefusedError(507, "The server could not store that. Its disk may be full.")


def json_response(value: Json, status: int = 200) -> Response:
    return Response(dumps(value), status, media_type="application/json")


def read_message(content: bytes, shape: Shape[T]) -> T:
    """Raises ScenarioError, which the app answers with status 400."""
    document = decode("request", content)
    return shape.read_or_raise(document.value, (), Report(document))


async def read_request(request: Request, shape: Shape[T], limits: Limits) -> T:
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        if len(content) > limits.request_bytes:
            raise RefusedError(413, f"A request may have {limits.request_bytes:,} bytes at the most.")
    return read_message(bytes(content), shape)


def require_owner(request: Request) -> None:
    if not visitor_of(request).is_owner:
        raise RefusedError(
            403, "Only a browser that has opened the owner's link, which the server printed, can do that."
        )
