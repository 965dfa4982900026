"""The jars of a build: those of --classpath, and the project's own."""

import os
import zipfile
from pathlib import Path

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import printable
from gamebatch.tools.conformance.java.project import Project


def read_classpath(classpath: str | None) -> list[Path]:
    """Its jars and folders of classes. A folder, with or without `/*`, also stands for the jars in it."""
    entries = []
    for entry in filter(None, (classpath or "").split(os.pathsep)):
        path = Path(os.path.abspath(os.path.expanduser(entry)))
        if path.is_dir():
            entries += [*sorted(path.glob("*.jar")), path]
        elif path.is_file():
            if not names_in(path):
                raise file_error("--classpath", f"{printable(entry)} is not a jar")
            entries.append(path)
        elif jars := sorted(jar for jar in path.parent.glob(path.name) if jar.suffix.lower() == ".jar"):
            entries += jars
        else:
            raise file_error("--classpath", f"there is no jar or folder at {printable(entry)}")
    return list(dict.fromkeys(path.resolve() for path in entries if path.is_dir() or names_in(path)))


def names_in(jar: Path) -> list[str]:
    """The files in a jar, or none if it is no jar."""
    try:
        with zipfile.ZipFile(jar) as archive:
            return archive.namelist()
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return []


def has_lombok(jar: Path) -> bool:
    return "lombok/Getter.class" in names_in(jar)


def own_jars(project: Project) -> tuple[list[Path], list[str]]:
    """The project's jars in the order of the class path, and a note on each that is broken.

    Checkstyle and a packaged copy of the project bundle other libraries, so they come last.
    """
    main = project.main.class_name.replace(".", "/") + ".class"
    libraries: list[Path] = []
    bundles: list[Path] = []
    notes = []
    for jar in project.jars:
        names = names_in(jar)
        if not names:
            notes.append(f"left out {printable(jar.relative_to(project.folder).as_posix())}: it is not a jar")
        elif main in names or any(name.startswith("com/puppycrawl/") for name in names):
            bundles.append(jar)
        else:
            libraries.append(jar)
    return libraries + bundles, notes
