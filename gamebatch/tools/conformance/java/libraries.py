"""The jars of a build: those of --classpath, the project's own, and Maven's."""

import os
import re
import shutil
import tempfile
import zipfile
from pathlib import Path

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import printable
from gamebatch.tools.conformance.java.project import Project
from gamebatch.tools.conformance.java.toolchain import run_tool


class MavenError(Exception):
    """Why Maven gave no jars."""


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


def maven_jars(project: Project, scratch: Path) -> list[Path]:
    """Ask Maven for the jars of the project's pom.xml. It works on a copy, in `scratch`."""
    maven = shutil.which("mvn")
    if maven is None:
        raise MavenError("Maven would fetch what pom.xml names, but mvn is not installed")
    copy = Path(tempfile.mkdtemp(dir=scratch))
    # A pom may name its parent, and the project's jars, by their paths.
    for file in project.poms + project.jars:
        target = copy / file.relative_to(project.folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    folder = copy / project.poms[0].parent.relative_to(project.folder)
    flags = ["-Dmdep.outputFile=classpath.txt", "-DoutputEncoding=UTF-8"]
    goal = ["--batch-mode", "--quiet", "--non-recursive", "dependency:build-classpath"]
    succeeded, printed = run_tool([os.path.abspath(maven), *goal, *flags], folder)
    listing = folder / "classpath.txt"
    if not succeeded or not listing.exists():
        # Some Mavens print colour codes even in batch mode.
        printed = re.sub(r"\x1b\[[\d;]*m", "", printed)
        lines = [line for line in printed.splitlines() if line.strip()]
        told = next((line for line in lines if "ERROR" in line), lines[0] if lines else "it printed nothing")
        raise MavenError(f"Maven could not fetch what pom.xml names: {printable(told[:400])}")
    entries = listing.read_text("utf-8", "replace").strip().split(os.pathsep)
    return [Path(entry) for entry in entries if names_in(Path(entry))]
