"""A large scenario as a row of small ones, for work that takes a scenario whole, and joining the results."""

from collections.abc import Iterator
from itertools import chain

from gamebatch.documents.document import Document, indented, output_chunks
from gamebatch.documents.long_lists import LongList
from gamebatch.documents.text import Json
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.system.large_files import Content, temporary_content

_GAMES_KEY = b'\n  "games": '


class UnevenPartsError(Exception):
    """The parts differ in more than their games, so they do not make one file."""


def is_large(scenario: AnyScenario) -> bool:
    return isinstance(scenario.games, LongList)


def parts_of(scenario: AnyScenario) -> Iterator[AnyScenario]:
    """The scenario with a few of its games at a time. A small one is its only part."""
    if not isinstance(scenario.games, LongList):
        yield scenario
        return
    written = scenario.document.value["games"]
    for games, scripts in zip(written.blocks(), scenario.games.blocks(), strict=True):
        yield _with_games(scenario, games, scripts)


def held_whole(scenario: AnyScenario) -> AnyScenario:
    return _with_games(scenario, list(scenario.document.value["games"]), list(scenario.games))


def _with_games(scenario: AnyScenario, games: list[Json], scripts: list[Json]) -> AnyScenario:
    document = Document(scenario.document.name, scenario.document.value | {"games": games})
    return scenario._replace(document=document, games=scripts)


def indented_content(name: str, value: Json) -> Content:
    """Like `indented`, for a scenario whose games may be a LongList."""
    if not isinstance(value["games"], LongList):
        return indented(value)
    return joined(name, (value | {"games": games} for games in value["games"].blocks()))


def joined(name: str, parts: Iterator[Json]) -> Content:
    """One indented file with the games of all these parts. Raises UnevenPartsError."""
    first = next(parts)
    outline = indented(first | {"games": None})

    def games_of(part: Json) -> list[Json]:
        games = part.get("games")
        if type(games) is not list or indented(part | {"games": None}) != outline:
            raise UnevenPartsError
        return games

    head, _, tail = outline.partition(_GAMES_KEY + b"null")
    listed = output_chunks(map(games_of, chain([first], parts)))
    nested = (chunk.replace(b"\n", b"\n  ") for chunk in listed)
    return temporary_content(name, chain([head + _GAMES_KEY], nested, [tail]))
