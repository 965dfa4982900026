"""`run` on a large file, the quick way."""

import os

from gamebatch.cli.console import emit, warn
from gamebatch.documents.errors import Diagnostic
from gamebatch.kit import Options
from gamebatch.replay.in_parts import Draft, GiveUpError, play_in_parts
from gamebatch.replay.settings import Settings
from gamebatch.system.files import check_target, is_stream, replacing
from gamebatch.system.large_files import LargeFile, blocks_of


def run_in_parts(
    file: LargeFile, options: Options, settings: Settings, target: str | None, jobs: int | None
) -> bool:
    """False if nothing was written or said, and the file needs the usual way."""

    def play(draft: Draft) -> list[Diagnostic]:
        played = play_in_parts(file, options, settings, draft, jobs)
        if played is None:
            raise GiveUpError
        # By now the packs have been read, and no input is ever replaced.
        check_target(target)
        return played[0].warnings

    try:
        if target not in (None, "-") and _can_draft_beside(target):
            with replacing(target) as draft:
                warnings = play(Draft(draft, replaces=os.path.exists(target)))
            _warn_of(warnings)
        else:
            import tempfile

            with (
                tempfile.TemporaryDirectory(prefix="gamebatch-") as folder,
                open(os.path.join(folder, "output"), "x+b") as written,
            ):
                _warn_of(play(Draft(written.name)))
                emit(blocks_of(written), target)
    except (GiveUpError, PermissionError):
        return False
    return True


def _warn_of(warnings: list[Diagnostic]) -> None:
    for warning in warnings:
        warn(warning)


def _can_draft_beside(target: str) -> bool:
    """A missing folder is not made until there is an output to put in it."""
    return not is_stream(target) and os.access(os.path.dirname(os.path.realpath(target)), os.W_OK)
