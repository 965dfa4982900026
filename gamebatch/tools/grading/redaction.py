"""Taking the grader's own paths out of what a student reads."""

import os
import re
import tempfile
from collections.abc import Iterable

from gamebatch.documents.text import printable
from gamebatch.tools.golden.suite import Case

# An absolute path's root and folders, without the name at its end.
_FOLDERS = re.compile(r"""(?<![\w.\\/~-])(?:file:/*)?(?:[A-Za-z]:)?[\\/]+(?:[^\s\\/"'<>|:]+[\\/]+)+""")
_START = r"(?<![\w.\\/-])"


def input_name(case: Case) -> str:
    """What a student knows a test's input as."""
    return f"input/{case.name}.json"


def reference_name(case: Case) -> str:
    return f"ref/ref_{case.name}.json"


def redacted(lines: Iterable[str], case: Case | None = None) -> tuple[str, ...]:
    """The lines with the files of `case` named as in a suite, and other paths cut to their last name."""
    text = "\n".join(lines)
    if not text:
        return ()
    folders = [os.getcwd(), os.path.expanduser("~"), tempfile.gettempdir()]
    if case:
        for path, name in ((case.input, input_name(case)), (case.reference, reference_name(case))):
            for spelling in (os.path.abspath(path), path):
                text = text.replace(printable(spelling), printable(name))
    # A path is taken to end at a space, so the spaces go from the folders that we know of.
    for folder in sorted(folders, key=len, reverse=True):
        text = text.replace(folder, folder.replace(" ", "_"))
    text = _FOLDERS.sub(lambda found: ".../" if _is_local(found[0]) else found[0], text)
    for folder in folders:
        if os.path.dirname(folder) != folder:
            text = re.sub(rf"{_START}{re.escape(folder.replace(' ', '_'))}(?![\w-])", "...", text)
    return tuple(text.split("\n"))


def _is_local(path: str) -> bool:
    """Whether it starts in a folder of this machine. An output may hold such text as "/api/users/1"."""
    if re.match("file:|[A-Za-z]:", path):
        return True
    return os.path.isdir(os.sep + re.split(r"[\\/]+", path)[1])
