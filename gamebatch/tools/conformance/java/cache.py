"""The user's cache of builds. Its entries are named by their content, and appear whole or not at all."""

import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_dir

from gamebatch.system import files
from gamebatch.system.programs import machine_error


def cache_folder(within: str | None = None) -> Path:
    """The user's, or one `within` that folder."""
    home = (
        within
        or os.environ.get("GAMEBATCH_CACHE")
        or user_cache_dir("gamebatch", appauthor=False, opinion=False)
    )
    folder = Path(home, "java").absolute()
    try:
        (folder / "jars").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = f"cannot keep builds here: {error.strerror}; GAMEBATCH_CACHE names another folder"
        raise machine_error(str(folder), cause) from None
    return folder


def digest(path: Path) -> str:
    """Of a file, or of the classes in a folder."""
    if path.is_dir():
        return digest_of([(str(file), digest(file)) for file in sorted(path.rglob("*.class"))])
    return files.digest(str(path))[:32]


def digest_of(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]


def keep_jar(jar: Path, cache: Path, scratch: Path) -> Path:
    """A copy that outlives the project. A whole class shares one copy of the skeleton's jars."""
    kept = cache / "jars" / f"{digest(jar)}.jar"
    if not kept.exists():
        publish(shutil.copyfile(jar, scratch / kept.name), kept)
    return kept


def publish(made: Path, target: Path) -> None:
    """Move a finished file or folder into place. If another process was first, its copy is as good."""
    with suppress(OSError):
        made.rename(target)
    if not target.exists():
        made.rename(target)
