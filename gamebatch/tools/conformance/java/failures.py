"""Telling from the compiler's words why a build failed."""

import re
from collections.abc import Sequence

from gamebatch.documents.errors import LocatedError, file_error
from gamebatch.documents.text import plural, printable
from gamebatch.system.programs import machine_error
from gamebatch.tools.conformance.java.project import Project
from gamebatch.tools.conformance.java.toolchain import Jdk, newer_jdk

_ERRORS_SHOWN = 5
_LINES_OF_AN_ERROR = 6
_NEWER_JAVA = re.compile(
    r"preview (feature|API)|not supported in -source|class file has wrong version|UnsupportedClassVersion"
)
# An older compiler sees only a syntax error or an unknown method in what these releases added.
_ADDED_IN = {
    14: r"expected.*\n\s*(case\b.*|default\s*)->",
    15: r'unclosed string literal\n.*"""',
    16: r"expected.*\n.*(\brecord\s+\w+\s*\(|\binstanceof\s+[\w.]+\s+\w)|symbol: +method toList\(\)",
    21: r"(expected|illegal start).*\n.*\b(instanceof|case)\s+[A-Z][\w.]*(\s*\(|\s+\w+\s+when\b)"
    r"|symbol: +method ((get|add|remove)(First|Last)|reversed)\(.*\n"
    r".*location: .*\b(List|ArrayList|LinkedList|Vector|Stack|Deque|ArrayDeque|LinkedHashSet|TreeSet)\b"
    r"|symbol: +method clamp\(.*\n.*location: class Math|symbol: +class Sequenced(Collection|Set|Map)\b",
    22: r"'_' is a keyword",
}
_POM_RELEASE = re.compile(r"<(?:maven\.compiler\.)?(?:release|source|java\.version)>\s*(\d+)\s*<")


def missing_libraries(project: Project, printed: str) -> list[str]:
    """The packages and classes that the compiler lacked, apart from the project's own and Java's."""
    own = {source.package for source in project.sources}
    # Under org or com, it takes two words to tell whose a package is.
    families = {_family(package) for package in own} | {"java"}
    named = re.findall(r"error: package ([\w.]+) does not exist\n\s*import\b", printed)
    named += re.findall(r"error: package (lombok|[a-z]+\.[\w.]+) does not exist", printed)
    named += re.findall(r"class file for ([\w.$]+) not found", printed)
    return sorted({name for name in named if _family(name) not in families and _is_library(name)})


def _family(package: str) -> str:
    parts = package.split(".")
    return ".".join(parts[:2]) if parts[0] in ("org", "com", "net", "io", "ro") else parts[0]


def _is_library(package: str) -> bool:
    """A name such as `cards.heroes` is more likely a folder that was not handed in."""
    return package.split(".")[0] in ("org", "com", "net", "io", "javax", "jakarta", "lombok", "edu", "de")


def explain(project: Project, jdk: Jdk, printed: str, remarks: Sequence[str], fetched: bool) -> LocatedError:
    """The cause, then the compiler's first errors. It is a MachineError if something must be installed.

    `remarks` say why a library may be missing, and `fetched` is False if Maven should have helped and failed.
    """
    # The JVM's remarks on Lombok would push the cause out of sight.
    printed = re.sub(r"^WARNING: .*\n", "", printed, flags=re.MULTILINE)
    errors = re.split(r"\n(?=.*\b(?:error|warning): |\d+ (?:error|warning)s?$)", printed, flags=re.MULTILINE)
    errors = [error for error in errors if "error: " in error.split("\n")[0]] or [printed.strip()]
    newer = [error for error in errors if _needs_newer_java(error, jdk)]
    # An old JDK that cannot read a jar also reports its packages as missing.
    if newer:
        asked = _asked_release(project)
        wanted = f"Java {asked}, as its pom.xml asks" if asked > jdk.release else "a newer Java"
        cause = f"the JDK is too old: it is {jdk.version}, and the project needs {wanted}"
        advice = "install that, and put it on the PATH or in JAVA_HOME"
        if installed := newer_jdk(jdk):
            advice = f"set JAVA_HOME to a newer JDK, such as {printable(str(installed))}"
        return machine_error(project.folder, _with_errors(f"{cause}; {advice}", newer))
    if missing := missing_libraries(project, printed):
        names = ", ".join(missing[:4]) + (" and more" if len(missing) > 4 else "")
        cause = f"a library is missing: no jar has {names}; put its jar in lib/, or give --classpath"
        return (file_error if fetched else machine_error)(project.folder, "\n  ".join([cause, *remarks]))
    if re.search(r"(Error|Exception)\b.*(lombok|com\.sun\.tools\.javac)|\bat lombok\.", printed):
        cause = f"this Lombok does not work with JDK {jdk.version}; give a newer one with --classpath, "
        cause += "or an older JDK in JAVA_HOME"
        return machine_error(project.folder, _with_errors(cause, errors[:1]))
    return file_error(project.folder, _with_errors("the project does not compile", errors))


def _needs_newer_java(error: str, jdk: Jdk) -> bool:
    added = [pattern for release, pattern in _ADDED_IN.items() if release > jdk.release]
    return any(re.search(pattern, error) for pattern in (_NEWER_JAVA.pattern, *added))


def _asked_release(project: Project) -> int:
    text = "".join(pom.read_text("utf-8", "replace") for pom in project.poms)
    return max(map(int, _POM_RELEASE.findall(text)), default=0)


def _with_errors(cause: str, errors: list[str]) -> str:
    lines = [line for error in errors[:_ERRORS_SHOWN] for line in error.split("\n")[:_LINES_OF_AN_ERROR]]
    if len(errors) > _ERRORS_SHOWN:
        lines.append(f"and {plural(len(errors) - _ERRORS_SHOWN, 'more error')}")
    return "\n  ".join([cause, *(printable(line.expandtabs()[:300]) for line in lines if line.strip())])
