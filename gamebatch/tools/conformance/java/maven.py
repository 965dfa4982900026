"""Fetching the libraries that a pom.xml names."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from gamebatch.documents.text import printable, show
from gamebatch.system.programs import scratch_folder
from gamebatch.tools.conformance.java.libraries import names_in
from gamebatch.tools.conformance.java.project import Project
from gamebatch.tools.conformance.java.toolchain import run_tool

_NAME = ("groupId", "artifactId")
_COORDINATES = (*_NAME, "version", "type", "classifier", "scope")
_PLAIN = re.compile(r"[\w\[(][\w.,+\[\]() -]{0,200}|\*", re.ASCII)
_PROPERTY = re.compile(r"\$\{([^}]*)\}")
_LARGEST_POM_BYTES = 1 << 20
_MOST_NESTED_PROPERTIES = 5


class MavenError(Exception):
    """Why Maven gave no jars."""


def maven_jars(project: Project, scratch: Path, is_trusted: bool) -> list[Path]:
    """The user's own pom.xml is used as it is, from a copy in `scratch`."""
    if not is_trusted:
        return fetch_libraries(project.poms)
    copy = Path(tempfile.mkdtemp(dir=scratch))
    # A pom may name its parent, and the project's jars, by their paths.
    for file in project.poms + project.jars:
        target = copy / file.relative_to(project.folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    return _ask_maven(copy / project.poms[0].parent.relative_to(project.folder))


def fetch_libraries(poms: Sequence[Path]) -> list[Path]:
    """Maven needs the network, so it runs outside the sandbox and must not see a stranger's pom.xml.

    That could name extensions, plug-ins and servers. `poms` has the project's first, then those above it.
    """
    with scratch_folder() as folder:
        # Maven would take its options from the nearest such folder above.
        os.mkdir(os.path.join(folder, ".mvn"))
        Path(folder, "pom.xml").write_text(libraries_only(poms), "utf-8")
        return _ask_maven(Path(folder))


def _ask_maven(folder: Path) -> list[Path]:
    maven = shutil.which("mvn")
    if maven is None:
        raise MavenError("Maven would fetch what pom.xml names, but mvn is not installed")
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


def libraries_only(poms: Sequence[Path]) -> str:
    """A pom.xml with nothing of theirs but the names and versions of libraries."""
    chain = [_read(poms[0])]
    for other in map(_read, poms[1:]):
        if other.findtext("{*}artifactId") == chain[-1].findtext("{*}parent/{*}artifactId"):
            chain.append(other)
    properties = {
        each.tag.rpartition("}")[2]: (each.text or "").strip()
        for pom in reversed(chain)
        for each in pom.iterfind("{*}properties/*")
    }

    def listed(path: str) -> Iterator[str]:
        for each in (each for pom in chain for each in pom.iterfind(f"{path}{{*}}dependencies/*")):
            # Such a library is a file of the project's, which the build finds anyway.
            if each.find("{*}systemPath") is None:
                unwanted = each.iterfind("{*}exclusions/*")
                exclusions = "".join(_tag("exclusion", _fields(one, _NAME, properties)) for one in unwanted)
                yield _tag(
                    "dependency", _fields(each, _COORDINATES, properties) + _tag("exclusions", exclusions)
                )

    managed = "".join(listed("{*}dependencyManagement/"))
    if (parent := chain[-1].find("{*}parent")) is not None:
        # A published parent gives its versions in this way, and none of its plug-ins.
        fields = _fields(parent, (*_NAME, "version"), properties)
        managed += _tag("dependency", f"{fields}<type>pom</type><scope>import</scope>")
    header = "<modelVersion>4.0.0</modelVersion><groupId>gamebatch</groupId>"
    header += "<artifactId>libraries</artifactId><version>1</version>"
    management = _tag("dependencyManagement", _tag("dependencies", managed))
    return _tag("project", header + management + _tag("dependencies", "".join(listed(""))))


def _read(pom: Path) -> Element:
    with pom.open("rb") as file:
        content = file.read(_LARGEST_POM_BYTES)
    try:
        return fromstring(content)
    except (ParseError, ValueError, LookupError) as error:
        raise MavenError(f"pom.xml cannot be read: {printable(str(error))}") from None


def _fields(element: Element, names: Sequence[str], properties: dict[str, str]) -> str:
    found = ""
    for name in names:
        if text := (element.findtext(f"{{*}}{name}") or "").strip():
            for _ in range(_MOST_NESTED_PROPERTIES):
                text = _PROPERTY.sub(lambda match: properties.get(match[1], match[0]), text[:300])
            if not _PLAIN.fullmatch(text) or ".." in text:
                raise MavenError(f"pom.xml has the {name} {show(text)}, which names no library")
            found += _tag(name, text)
    return found


def _tag(name: str, content: str) -> str:
    return f"<{name}>{content}</{name}>"
