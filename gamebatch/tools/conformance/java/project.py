"""Finding the sources, the class Main, the resources and the jars in a project's folder."""

import codecs
import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from gamebatch.documents.encoding import encoding_of
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import printable
from gamebatch.system.folders import is_inside

_COMMENT_OR_TEXT = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|\'(?:\\.|[^\'\\\n])*\'?', re.DOTALL
)
_PARAMETER = r"[^,()]*\bString\b[^,()]*"
_ACTION = re.compile(rf"\baction\s*\({_PARAMETER},{_PARAMETER}\)")
_MAIN = re.compile(r"\bvoid\s+main\s*\([^()]*\bString\b")
_TEST_IMPORT = re.compile(r"\bimport\s+(static\s+)?(org\.junit|junit|org\.testng)\.")
_COURSE_PACKAGES = ("main", "org.poo.main")
# Copies of the tests, and what earlier runs and builds left.
_STALE_FOLDERS = {"input", "ref", "result", "out", "target", "build", "bin"}


class Source(NamedTuple):
    # Within the project.
    path: PurePosixPath
    text: str
    # The text with spaces in place of its comments and strings.
    code: str
    package: str

    @property
    def class_name(self) -> str:
        return f"{self.package}.{self.path.stem}".lstrip(".")

    @property
    def root(self) -> PurePosixPath:
        """The folder in which its package's folders begin."""
        folder = self.path.parent
        for part in reversed(self.package.split(".")):
            if folder.name == part:
                folder = folder.parent
        return folder

    def blanked(self, start: int, end: int) -> "Source":
        """Without that part. All else stays on its line."""
        text, code = (old[:start] + _blank(old[start:end]) + old[end:] for old in (self.text, self.code))
        return self._replace(text=text, code=code)


def _blank(text: str) -> str:
    return re.sub(r"[^\r\n]", " ", text)


class Project(NamedTuple):
    folder: str
    main: Source
    sources: list[Source]
    # By their names on the class path.
    resources: dict[str, Path]
    jars: list[Path]
    # The one nearest above Main is first. Empty if none is above it.
    poms: list[Path]
    # By the folder, within the project, that each lies in.
    lombok_configs: dict[PurePosixPath, Path]
    # Whether it is `Main.main` that is called, and not `Main.action`.
    calls_main: bool

    def needed_by_main(self) -> list[Source]:
        """The sources that Main names, those that they name, and so on."""
        declaring: dict[str, list[Source]] = {}
        classes = {(source.package, source.path.stem) for source in self.sources}
        for source in self.sources:
            declared = re.findall(r"\b(?:class|interface|enum|record)\s+([\w$]+)", source.code)
            # A copy such as "Card 2.java" declares a class that has a file of its own.
            declared = [name for name in declared if (source.package, name) not in classes]
            for name in {source.path.stem, *declared}:
                declaring.setdefault(name, []).append(source)
        needed = [self.main]
        for source in needed:
            for name in sorted(set(re.findall(r"[\w$]+", source.code))):
                seen = [other for other in declaring.get(name, ()) if _can_see(source, other)]
                needed += [other for other in seen if other not in needed]
        return needed


def _can_see(source: Source, other: Source) -> bool:
    return source.package == other.package or f"{other.package}." in source.code


def read_project(folder: str, is_trusted: bool = True, calls_main: bool = False) -> Project:
    """A stranger's links could lead to our files, so they count only if they stay in the project."""
    if not os.path.isdir(folder):
        problem = "this is a file" if os.path.exists(folder) else "there is no such folder"
        raise file_error(folder, f"{problem}; --java takes the folder of a Java project")
    files = [path for path in _files(folder) if is_trusted or is_inside(os.path.join(folder, path), folder)]
    sources = [_read_source(folder, path) for path in files if _is_source(path)]
    main = _find_main(folder, sources, files, calls_main)
    # A class may be there twice, as in a backup. The copy beside Main counts.
    by_name: dict[str, Source] = {}
    for source in sorted(
        sources, key=lambda source: (source != main, source.root != main.root, _is_built(source))
    ):
        by_name.setdefault(source.class_name, source)

    def above_main(name: str) -> list[Path]:
        return [Path(folder, parent, name) for parent in main.path.parents if parent / name in files]

    project = Project(
        folder,
        main,
        list(by_name.values()),
        {name: Path(folder, path) for name, path in _resources(files, main.root)},
        [Path(folder, path) for path in files if path.suffix.lower() == ".jar"],
        above_main("pom.xml"),
        {path.parent: Path(folder, path) for path in files if path.name == "lombok.config"},
        calls_main,
    )
    tests = [source for source in project.sources if _TEST_IMPORT.search(source.code)]
    # What Main uses is no test, whatever it imports.
    unused = set(tests).difference(project.needed_by_main() if tests else ())
    return project._replace(sources=[source for source in project.sources if source not in unused])


def _is_built(source: Source) -> bool:
    """Whether it is a copy that a build left."""
    return not _STALE_FOLDERS.isdisjoint(source.root.parts)


def _files(folder: str) -> Iterator[PurePosixPath]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "__MACOSX")
        for name in sorted(names):
            path = Path(parent, name)
            if not name.startswith(".") and path.is_file():
                yield PurePosixPath(path.relative_to(folder).as_posix())


def _is_source(path: PurePosixPath) -> bool:
    is_test = "/src/test/java/" in f"/{path}"
    return path.suffix == ".java" and path.stem not in ("module-info", "package-info") and not is_test


def _read_source(folder: str, path: PurePosixPath) -> Source:
    text = _decode(Path(folder, path).read_bytes())
    code = _COMMENT_OR_TEXT.sub(lambda match: _blank(match[0]), text)
    package = re.search(r"\bpackage\s+([\w$.]+)\s*;", code)
    return Source(path, text, code, package[1] if package else "")


def _decode(content: bytes) -> str:
    encoding = encoding_of(content)
    try:
        return content.decode(encoding, "strict" if encoding.startswith("utf-8") else "replace")
    except UnicodeDecodeError:
        # What Windows uses for Romanian.
        return content.removeprefix(codecs.BOM_UTF8).decode("cp1250", "replace")


def _find_main(folder: str, sources: list[Source], files: list[PurePosixPath], calls_main: bool) -> Source:
    if not sources:
        raise file_error(folder, "there are no Java sources in this folder")
    named = [source for source in sources if source.path.stem == "Main"]
    mains = [source for source in named if (_MAIN if calls_main else _ACTION).search(source.code)]
    if not mains:
        where = printable(str(named[0].path)) + " lacks it" if named else "there is no Main.java"
        method = "main(String[] args)" if calls_main else "action(String name, String outputPath)"
        has_main = any(_MAIN.search(source.code) for source in named)
        advice = "; with --java-args, its main is called instead" * has_main
        raise file_error(folder, f"cannot find Main.{method}: {where}{advice}")

    def rank(source: Source) -> tuple[int, ...]:
        parts = source.root.parts
        depth = parts.index("src") if "src" in parts else len(parts)
        # A project that was moved to Maven may still have its old sources.
        by_maven = (
            parts[depth:] == ("src", "main", "java") and PurePosixPath(*parts[:depth], "pom.xml") in files
        )
        foreign = source.package not in _COURSE_PACKAGES
        return foreign, _is_built(source), "src" not in parts, depth, not by_maven

    best = [source for source in mains if rank(source) == min(map(rank, mains))]
    if len(best) > 1:
        paths = ", ".join(printable(str(source.path)) for source in best)
        called = "Main.main" if calls_main else "Main.action"
        raise file_error(folder, f"there is more than one {called}, so give one project's folder: {paths}")
    return best[0]


def _resources(files: list[PurePosixPath], root: PurePosixPath) -> Iterator[tuple[str, PurePosixPath]]:
    """The files beside the sources and in the resources folder next to them, as IDEs and Maven copy them."""
    for base in (root, root.parent / "resources"):
        for path in files:
            if path.is_relative_to(base) and path.suffix.lower() not in (".java", ".class", ".jar", ".zip"):
                name = path.relative_to(base)
                if name.parts[0] not in _STALE_FOLDERS:
                    yield str(name), path
