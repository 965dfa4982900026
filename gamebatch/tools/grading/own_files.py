"""Writing in the grades folder without losing what the teacher has changed there."""

import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import count

import orjson

from gamebatch.documents.errors import file_error
from gamebatch.system.files import digest, make_folder, write_file

EDITED = "edited"


class OwnFiles:
    """A group of files, whose checksums are kept in `ledger`. Their names count from `out`.

    A file that is not as we left it is moved into edited/, and never replaced or deleted.
    """

    def __init__(self, out: str, ledger: str) -> None:
        self.out = out
        self._ledger = ledger
        self._before: dict[str, str] = {}
        self._now: dict[str, str] = {}
        # Where each such file now lies.
        self.kept: list[str] = []
        with suppress(OSError, ValueError, TypeError), open(ledger, "rb") as file:
            self._before = {
                os.fsdecode(bytes.fromhex(name)): sum_ for name, sum_ in orjson.loads(file.read())
            }

    def write(self, name: str, content: bytes | Iterable[bytes]) -> None:
        path = os.path.join(self.out, name)
        aside = self._set_aside(name)
        write_file(path, content)
        self._now[name] = digest(path)
        if aside and digest(aside) == self._now[name]:
            self._delete(self.kept.pop())

    def finish(self, outdated: Iterable[str] = ()) -> None:
        """Take away the files that were not written again, and the `outdated` ones whoever wrote them."""
        for name in {*self._before, *outdated} - set(self._now):
            self._set_aside(name)
            self._delete(os.path.join(self.out, name))
        # A file's name need not be text.
        sums = [(os.fsencode(name).hex(), sum_) for name, sum_ in self._now.items()]
        write_file(self._ledger, orjson.dumps(sums))

    def _set_aside(self, name: str) -> str | None:
        path = os.path.join(self.out, name)
        try:
            if not os.path.isfile(path) or digest(path) == self._before.get(name):
                return None
            stem, suffix = os.path.splitext(os.path.join(self.out, EDITED, name))
            others = (f"{stem}{f' ({number})' if number > 1 else ''}{suffix}" for number in count(1))
            aside = next(other for other in others if not os.path.lexists(other))
            make_folder(os.path.dirname(aside))
            os.rename(path, aside)
        except OSError as error:
            raise file_error(path, f"cannot move this edited file out of the way: {error.strerror}") from None
        self.kept.append(aside)
        return aside

    def _delete(self, path: str) -> None:
        try:
            os.remove(path)
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            raise file_error(path, f"cannot remove this outdated file: {error.strerror}") from None
        # The grades folder itself is never empty.
        with suppress(OSError):
            os.removedirs(os.path.dirname(path))
