"""Listening on a port, and running the app there."""

import errno
import socket
from collections.abc import Callable
from ipaddress import ip_address

import psutil
import uvicorn
from starlette.types import ASGIApp

from gamebatch.documents.errors import file_error
from gamebatch.tools.server.limits import Limits

USUAL_PORT = 8642
_SECONDS_TO_STOP = 2


def listen(host: str, port: int | None) -> socket.socket:
    """With no port, the usual one, or else any that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, USUAL_PORT if port is None else port), family=family, backlog=1024
        )
    except (OSError, UnicodeError, TypeError) as error:
        is_taken = isinstance(error, OSError) and error.errno == errno.EADDRINUSE
        if is_taken and port is None:
            return listen(host, 0)
        if is_taken:
            raise file_error("--port", f"port {port} is in use; give another, or 0 for any") from None
        raise file_error("--host", f"cannot listen there: {error}") from None
    # Connections inherit this. Without it, the second of two small messages waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def addresses(host: str, port: int) -> list[str]:
    """What to type into a browser. Those that other machines can reach come first."""
    hosts = {"0.0.0.0": [*_network_addresses(), "127.0.0.1"], "::": ["::1"]}.get(host, [host])
    return [f"http://[{each}]:{port}" if ":" in each else f"http://{each}:{port}" for each in hosts]


def machine_names(host: str) -> set[str]:
    name = socket.gethostname().lower()
    return {host.lower(), name, f"{name}.local"}


def _network_addresses() -> list[str]:
    found = (
        each for card in psutil.net_if_addrs().values() for each in card if each.family == socket.AF_INET
    )
    usable = (ip_address(each.address) for each in found)
    return [str(each) for each in usable if not each.is_loopback and not each.is_link_local]


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, when_ready: Callable[[], None]) -> None:
        super().__init__(config)
        self._when_ready = when_ready

    async def main_loop(self) -> None:
        # Not in `startup`: a Ctrl-C there makes some versions of uvicorn skip their shutdown.
        self._when_ready()
        await super().main_loop()


def run(app: ASGIApp, listener: socket.socket, limits: Limits, when_ready: Callable[[], None]) -> None:
    config = uvicorn.Config(
        app,
        lifespan="on",
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws_max_size=limits.message_bytes,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=_SECONDS_TO_STOP,
    )
    _Server(config, when_ready).run([listener])
