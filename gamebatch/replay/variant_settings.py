"""The keys of gamebatch.toml that choose a variant of the game: its edition and its packs."""

import os

from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.records import Field, Fields
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import TEXT, ListOf, Name, Pattern
from gamebatch.documents.text import Json
from gamebatch.kit.game import AnyGame
from gamebatch.kit.options import Options
from gamebatch.replay.rules import NO_RULES, find_game

VARIANT_FIELDS = {
    "edition": Field(TEXT),
    "packs": Field(ListOf(Pattern(r"[^\x00]+", "a pack's name or path"))),
}


def read_variant(fields: Fields, folder: str, report: Report) -> dict[str, Json]:
    """The variant as `Options.with_variant` takes it. Its paths are from the working folder."""
    packs = tuple(_pack_reference(pack, folder) for pack in fields.get("packs", ()))
    if fields.get("rules") == NO_RULES:
        for key in filter(fields.__contains__, VARIANT_FIELDS):
            report.error((key,), f'"{key}" needs a game, and rules is "none"', at_key=True)
    elif packs or "edition" in fields:
        game = find_game(fields.get("rules"))
        _read_edition(game, fields, report)
        _check_packs(game, packs, report)
    return Options(fields.get("edition"), packs=packs).variant()


def _pack_reference(written: str, folder: str) -> str:
    """A path is relative to the settings file. A bare word that is no file there is a pack's name."""
    path = os.path.join(folder, written.replace("\\", "/"))
    return written if written.isidentifier() and not os.path.isfile(path) else path


def _read_edition(game: AnyGame, fields: Fields, report: Report) -> None:
    if "edition" not in fields:
        return
    editions = set(game.other_editions())
    # The game's own edition is another one to each of the others.
    for edition in game.other_editions():
        editions.update(game.with_options(Options(edition)).other_editions())
    if editions:
        fields["edition"] = Name("edition", sorted(editions)).read(fields["edition"], ("edition",), report)
    else:
        report.error(("edition",), f"{game.name} has no editions")


def _check_packs(game: AnyGame, packs: tuple[str, ...], report: Report) -> None:
    for index, pack in enumerate(packs):
        try:
            game.with_options(Options(packs=(pack,)))
        except ScenarioError as error:
            # What is wrong inside a pack is reported when it is used, with all that it may depend on.
            if error.diagnostics[0].file == "--pack":
                report.error(("packs", index), error.diagnostics[0].message)
