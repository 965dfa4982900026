"""Joins the server's sections for one game. It needs the extra "web"."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from gamebatch.kit import Options
from gamebatch.kit.contest import require_turns
from gamebatch.kit.secrecy import secrets_of
from gamebatch.replay.rules import find_game
from gamebatch.tools.server.boards import BoardPages
from gamebatch.tools.server.database import open_database
from gamebatch.tools.server.decks.routes import decks_section
from gamebatch.tools.server.decks.shelf import Shelf
from gamebatch.tools.server.lobby.section import lobby_section
from gamebatch.tools.server.matches.section import Matches
from gamebatch.tools.server.recorder.section import recorder_section
from gamebatch.tools.server.site import Section, Site
from gamebatch.tools.viewer.skin import Skin


@contextmanager
def open_site(given: str | None, options: Options, skin_file: str | None, folder: str) -> Iterator[Site]:
    game = find_game(options.rules).with_options(options)
    if game.web_app().source() is None:
        for players in game.player_counts:
            require_turns(game.contest(), players)
        # This takes a moment, which no game under way should have to wait.
        secrets_of(game)
    skin = Skin(skin_file)
    with closing(open_database(folder)) as database:
        yield Site(game, options, skin, database, given)


def sections(site: Site) -> list[Section]:
    app = site.game.web_app()
    boards = BoardPages(app, site.skin)
    builder = app.deck_builder(site.options, site.limits.deck_cards)
    shelf = Shelf(site, builder) if builder else None
    matches = Matches(site, shelf, boards)
    lobby = lobby_section(site, boards, matches.boards_for, builder)
    decks = [decks_section(site, boards, shelf, builder)] if shelf else []
    return [recorder_section(site, boards), matches.section(), lobby, *decks]
