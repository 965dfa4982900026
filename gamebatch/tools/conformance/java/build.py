"""Compiling a project into the cache."""

import json
import os
import re
import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import NamedTuple

from gamebatch._version import __version__
from gamebatch.documents.text import plural, printable
from gamebatch.system.sandbox import Sandbox
from gamebatch.tools.conformance.java.cache import digest, digest_of, keep_jar, publish
from gamebatch.tools.conformance.java.failures import explain, missing_libraries
from gamebatch.tools.conformance.java.libraries import has_lombok, own_jars
from gamebatch.tools.conformance.java.maven import MavenError, maven_jars
from gamebatch.tools.conformance.java.project import Project, Source
from gamebatch.tools.conformance.java.toolchain import SHORT_RUN, Jdk, run_tool
from gamebatch.tools.conformance.java.trimming import sources_without, used_sources

LAUNCHER = "GamebatchLauncher"
_LAUNCHER_SOURCE = Path(__file__).with_name(f"{LAUNCHER}.java")
# Lombok works inside the compiler, which has been closed to older Lomboks since Java 16.
_OPEN_TO_LOMBOK = [
    f"-J--add-opens=jdk.compiler/com.sun.tools.javac.{package}=ALL-UNNAMED"
    for package in ("code", "comp", "file", "jvm", "main", "model", "parser", "processing", "tree", "util")
]
# The errors are read, so they must be in English and in UTF-8.
_JAVAC_FLAGS = ["-J-Duser.language=en", "-J-Dfile.encoding=UTF-8", "-J-Dstderr.encoding=UTF-8"]
_PREVIEW = "--enable-preview"
_QUICK_START = [f"-J{flag}" for flag in SHORT_RUN]


class Build(NamedTuple):
    # It holds the classes and resources, and its manifest names the libraries.
    jar: str
    main_class: str
    notes: list[str]
    # What java needs to load these classes.
    flags: list[str]


def build(project: Project, given: list[Path], jdk: Jdk, cache: Path, sandbox: Sandbox | None) -> Build:
    """`given` is what --classpath names."""
    folder = cache / _key(project, given, jdk)
    if not folder.exists():
        with tempfile.TemporaryDirectory(prefix="building-", dir=cache, ignore_cleanup_errors=True) as work:
            publish(_Builder(project, given, jdk, Path(work), sandbox).build(), folder)
    facts = json.loads((folder / "build.json").read_bytes())
    return Build(str(folder / "project.jar"), project.main.class_name, facts["notes"], facts["flags"])


def _key(project: Project, given: list[Path], jdk: Jdk) -> str:
    """Everything that a build depends on. Where the project lies is no part of it."""
    others = [*project.jars, *project.poms, _LAUNCHER_SOURCE]
    return digest_of(
        [
            (__version__, jdk.version, project.calls_main),
            [(str(source.path), source.text) for source in project.sources],
            [(name, digest(file)) for name, file in project.resources.items()],
            [(str(folder), digest(file)) for folder, file in project.lombok_configs.items()],
            [(file.name, digest(file)) for file in others],
            [(str(entry), digest(entry)) for entry in given],
        ]
    )


class _Builder:
    """One build in `work`, a folder of the cache. The project itself is only read."""

    def __init__(
        self, project: Project, given: list[Path], jdk: Jdk, work: Path, sandbox: Sandbox | None
    ) -> None:
        self.project = project
        self.given = given
        self.jdk = jdk
        self.work = work
        self.sandbox = sandbox
        self.classes = work / "classes"
        # The compiler knows a jar only by the name of its copy.
        self.jar_names: dict[str, str] = {}
        jars, self.notes = own_jars(project)
        self.kept = self._keep(jars)
        self.may_ask_maven = bool(project.poms)
        self.has_fetched = False
        self.uses_preview = False

    def build(self) -> Path:
        """The finished folder."""
        project = self.project
        shutil.copyfile(_LAUNCHER_SOURCE, self.work / _LAUNCHER_SOURCE.name)
        errors = self._compile_or_fetch(project.sources)
        # Everything is tried first, since a class may be loaded by its name alone.
        sources = project.sources
        if errors and len(needed := used_sources(project)) < len(sources):
            sources = needed
            errors = self._compile_or_fetch(sources)
        missing = missing_libraries(project, errors)
        if missing and (trimmed := sources_without(project, missing)) != sources:
            sources = trimmed
            errors = self._compile(sources)
        if errors:
            raise explain(project, self.jdk, errors, self.notes, self.has_fetched)
        self._note_changes(sources, missing)
        return self._pack()

    def _note_changes(self, compiled: list[Source], missing: list[str]) -> None:
        if missing:
            self.notes.append(f"no jar has {', '.join(missing)}, which Main.action does not need")
        paths = {source.path for source in compiled}
        unused = [printable(str(source.path)) for source in self.project.sources if source.path not in paths]
        if unused:
            self.notes.append(
                f"not all of it compiles, so {plural(len(unused), 'file')} that Main does not use "
                f"had to be left out: {', '.join(unused)}"
            )
        if self.uses_preview:
            self.notes.append(f"turned on the preview features of JDK {self.jdk.version}, which it needs")

    def _keep(self, jars: list[Path]) -> list[Path]:
        kept = [keep_jar(jar, self.work.parent, self.work) for jar in jars]
        self.jar_names |= {copy.name: jar.name for copy, jar in zip(kept, jars, strict=True)}
        return kept

    def _compile_or_fetch(self, sources: list[Source]) -> str:
        """Compile. Maven is slow and needs the network, so it is asked only once a library is missing."""
        errors = self._compile(sources)
        if not (self.may_ask_maven and missing_libraries(self.project, errors)):
            return errors
        self.may_ask_maven = False
        try:
            self.kept = self._keep(maven_jars(self.project, self.work, self.sandbox is None)) + self.kept
        except MavenError as error:
            self.notes.append(str(error))
            return errors
        self.has_fetched = True
        return self._compile(sources)

    def _compile(self, sources: list[Source]) -> str:
        """What the compiler printed if it failed, or else ""."""
        errors = self._run_javac(sources, [])
        preview = [_PREVIEW, "-source", str(self.jdk.release)]
        self.uses_preview = f"use {_PREVIEW}" in errors or "is a preview API" in errors
        # A preview is not quite what a later Java accepts, so only the first errors can be trusted.
        return "" if self.uses_preview and not self._run_javac(sources, preview) else errors

    def _run_javac(self, sources: list[Source], flags: list[str]) -> str:
        shutil.rmtree(self.classes, ignore_errors=True)
        self.classes.mkdir()
        libraries = [*map(str, self.given), *map(_from_a_build, self.kept)]
        # An old Lombok stops a newer compiler, even if nothing uses it.
        wanted = any(re.search(r"\blombok\s*\.", source.code) for source in sources)
        lombok = next((entry for entry in libraries if wanted and has_lombok(self.work / entry)), None)
        arguments = [*flags, "-d", "classes", "-encoding", "UTF-8", "-g", "-parameters", "-nowarn"]
        # With a source path, javac takes no sources from the libraries.
        arguments += ["-sourcepath", "classes", "-cp", os.pathsep.join(["classes", *libraries])]
        arguments += ["-processorpath", lombok] if lombok else ["-proc:none"]
        arguments += [_LAUNCHER_SOURCE.name, *self._copy(sources)]
        # In a file, since a command line is short on Windows.
        quoted = ['"' + re.sub(r'(["\\])', r"\\\1", argument) + '"' for argument in arguments]
        (self.work / "arguments").write_text("\n".join(quoted), "utf-8", "surrogateescape")
        opened = _OPEN_TO_LOMBOK if lombok and self.jdk.release >= 16 else []
        words = [self.jdk.javac, *_JAVAC_FLAGS, *_QUICK_START, *opened, "@arguments"]
        succeeded, printed = run_tool(words, self.work, self.sandbox)
        if succeeded:
            return ""
        for kept, name in self.jar_names.items():
            printed = printed.replace(kept, name)
        copy = re.compile(r"^sources[/\\](\d+)[/\\].*?\.java(?=:)", re.MULTILINE)
        return copy.sub(lambda match: str(sources[int(match[1])].path), printed) or "javac failed silently"

    def _copy(self, sources: list[Source]) -> list[str]:
        """Copies in UTF-8, in numbered folders, whatever the project's folders are called."""
        shutil.rmtree(self.work / "sources", ignore_errors=True)
        names = []
        for number, source in enumerate(sources):
            folder = self.work / "sources" / str(number)
            folder.mkdir(parents=True, exist_ok=True)
            # Lombok reads each lombok.config above a file, so they are nested as in the project.
            for above in reversed(source.path.parents):
                if config := self.project.lombok_configs.get(above):
                    shutil.copyfile(config, folder / "lombok.config")
                    folder /= "in"
                    folder.mkdir(exist_ok=True)
            (folder / source.path.name).write_bytes(source.text.encode())
            names.append((folder / source.path.name).relative_to(self.work).as_posix())
        return names

    def _pack(self) -> Path:
        folder = self.work / "finished"
        folder.mkdir()
        given = [entry.as_uri() + ("/" if entry.is_dir() else "") for entry in self.given]
        class_path = " ".join(["Class-Path:", *given, *map(_from_a_build, self.kept)]) + " "
        # A manifest's lines hold 72 bytes at the most, and go on after a space.
        lines = "\n ".join(class_path[start : start + 70] for start in range(0, len(class_path), 70))
        classes = {file.relative_to(self.classes).as_posix(): file for file in self.classes.rglob("*.class")}
        with zipfile.ZipFile(folder / "project.jar", "w") as jar:
            jar.writestr("META-INF/MANIFEST.MF", f"Manifest-Version: 1.0\n{lines}\n")
            for name, file in (self.project.resources | classes).items():
                if name.upper() != "META-INF/MANIFEST.MF":
                    jar.writestr(name.encode(errors="replace").decode(), file.read_bytes())
        facts = {"notes": self.notes, "flags": [_PREVIEW] if self.uses_preview else []}
        (folder / "build.json").write_text(json.dumps(facts), "utf-8")
        return folder


def _from_a_build(kept: Path) -> str:
    """The way to a kept jar from any build's folder."""
    return f"../jars/{kept.name}"
