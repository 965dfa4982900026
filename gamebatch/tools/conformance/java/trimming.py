"""Cutting a project that does not compile as a whole down to what `Main.action` needs."""

import re

from gamebatch.tools.conformance.java.project import Project, Source

_IMPORT = re.compile(r"\bimport\s+(?:static\s+)?([\w$.]+)\.([\w$]+|\*)\s*;")
_MAIN_METHOD = re.compile(r"\bvoid\s+main\s*\([^()]*\)[^{;]*\{")


def used_sources(project: Project) -> list[Source]:
    """What Main leads to, with no `import cards.*` of a package that this leaves empty."""
    used = project.needed_by_main()
    emptied = {source.package for source in project.sources} - {source.package for source in used}
    return [_without_imports(source, {f"{package}.*" for package in emptied}) for source in used]


def sources_without(project: Project, missing: list[str]) -> list[Source]:
    """What Main leads to once `main` is empty, with no unused import of the `missing` packages."""
    emptied = project.main if project.calls_main else _without_main_method(project.main)
    main = _without_imports(emptied, _unused_imports(emptied) - _unused_imports(project.main))
    sources = [main if source == project.main else source for source in project.sources]
    prefixes = tuple(f"{package}." for package in missing)
    return [
        _without_imports(source, {name for name in _unused_imports(source) if name.startswith(prefixes)})
        for source in used_sources(project._replace(main=main, sources=sources))
    ]


def _without_main_method(source: Source) -> Source:
    """It only runs the course's checker, and the launcher never calls it."""
    if start := _MAIN_METHOD.search(source.code):
        depth = 1
        for position in range(start.end(), len(source.code)):
            depth += {"{": 1, "}": -1}.get(source.code[position], 0)
            if depth == 0:
                return source.blanked(start.end(), position)
    return source


def _unused_imports(source: Source) -> set[str]:
    words = set(re.findall(r"[\w$]+", _IMPORT.sub("", source.code))) | {"*"}
    return {f"{owner}.{name}" for owner, name in _IMPORT.findall(source.code) if name not in words}


def _without_imports(source: Source, names: set[str]) -> Source:
    for match in _IMPORT.finditer(source.code):
        if f"{match[1]}.{match[2]}" in names:
            source = source.blanked(*match.span())
    return source
