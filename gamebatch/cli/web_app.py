"""Joins the server's sections to GwentStone's side of each. It needs the extra "web"."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from gamebatch.games.gwentstone.game import GAME
from gamebatch.games.gwentstone.web.authoring import author_of
from gamebatch.games.gwentstone.web.deck_builder import DeckBuilder
from gamebatch.games.gwentstone.web.headers import Headers
from gamebatch.games.gwentstone.web.live import LiveTable
from gamebatch.games.gwentstone.web.matches import MatchRules
from gamebatch.games.gwentstone.web.welcome import Welcome
from gamebatch.kit import Options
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
    game = GAME.with_options(options)
    skin = Skin(skin_file)
    with closing(open_database(folder)) as database:
        yield Site(game, options, skin, database, given)


def sections(site: Site) -> list[Section]:
    game = GAME.with_options(site.options)
    boards = BoardPages(LiveTable(game), site.skin)
    builder = DeckBuilder(site.options, site.limits.deck_cards)
    shelf = Shelf(site, builder)
    matches = Matches(site, MatchRules(site.options), shelf, boards)
    lobby = lobby_section(site, boards, matches.boards_for, Welcome(game))
    decks = decks_section(site, boards, shelf, builder)
    return [recorder_section(site, boards, author_of, Headers(site.options)), matches.section(), lobby, decks]
