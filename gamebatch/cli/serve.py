import os
import re
import webbrowser
from importlib.util import find_spec
from threading import Thread

import click

from gamebatch.cli.console import say, warn
from gamebatch.cli.options import game_options
from gamebatch.documents.errors import file_error
from gamebatch.kit import Game, Options
from gamebatch.kit.parts import has_part

_WEB_EXTRA = ("starlette", "uvicorn", "websockets")


@click.command()
@click.argument("given", metavar="[FILE_OR_SUITE]", required=False)
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="Default: 8642, or else any free port."
)
@click.option("--data", metavar="DIR", help="Keep games and decks here. Default: .gamebatch in your home.")
@click.option(
    "--host", default="127.0.0.1", metavar="ADDRESS", help="Open it to a network, such as with 0.0.0.0."
)
@click.option("--public-url", metavar="URL", help="Its address behind a proxy: https://games.example.org.")
@click.option("--skin", metavar="FILE", help="Extend the default look.")
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
@game_options
def command(
    given: str | None,
    port: int | None,
    data: str | None,
    host: str,
    public_url: str | None,
    skin: str | None,
    no_open: bool,
    options: Options,
) -> None:
    """Play a game, watch it and record its tests in the browser."""
    if not all(map(find_spec, _WEB_EXTRA)):
        raise file_error("serve", 'this needs the extra "web": pip install ".[web]" in the checkout')
    if given is not None and not os.path.exists(given):
        raise file_error(given, "there is no such file or folder; `gamebatch init` makes a suite")
    if not host.strip():
        raise file_error("--host", "this is empty; give an address, such as 0.0.0.0")
    public = None if public_url is None else _origin(public_url)
    from gamebatch.cli.web_app import open_site, sections
    from gamebatch.tools.server import hosting
    from gamebatch.tools.server.app import create_app
    from gamebatch.tools.server.guards import is_loopback
    from gamebatch.tools.server.visitors import Visitors

    folder = data or os.path.join(os.path.expanduser("~"), ".gamebatch")
    is_local = is_loopback(host)
    with open_site(given, options, skin, folder) as site, hosting.listen(host, port) as listener:
        visitors = Visitors(site.database)
        names = None if is_local else hosting.machine_names(host)
        app = create_app(site, sections(site), visitors, names, public)
        addresses = [*filter(None, [public]), *hosting.addresses(host, listener.getsockname()[1])]

        def announce() -> None:
            if not is_local:
                warn("warning: anyone on the network can play and watch, and nothing is encrypted")
            if not has_part(site.game, Game.view):
                warn(f"note: {site.game.name} has no Game.view, so everyone sees its whole state")
            say(f"Serving at {' and '.join(addresses)}")
            links = f"{addresses[0]}/owner"
            say(f"The owner's link, which can read and write the suite: {links}/{visitors.owner_key}")
            warn("Ctrl-C stops it.")
            if not no_open:
                # Some browsers keep their caller waiting until they close.
                Thread(
                    target=webbrowser.open, args=[f"{links}/{visitors.single_use_key}"], daemon=True
                ).start()

        hosting.run(app, listener, site.limits, announce)


def _origin(url: str) -> str:
    """As a browser writes it."""
    origin = re.sub(r"^(http:.*):80$|^(https:.*):443$", r"\1\2", url.lower().removesuffix("/"))
    if not re.fullmatch(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d{1,5})?", origin):
        raise file_error(
            "--public-url", "expected an address with no path, such as https://games.example.org"
        )
    return origin
