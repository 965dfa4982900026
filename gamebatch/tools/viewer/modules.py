"""A page's JavaScript modules, packed into the page itself.

A module imports one of our files by its path, such as "gamebatch/tools/viewer/page/dom.js". What a game
supplies has a short name, such as "board". An import map leads from each name to a data: URL with the
source, so the browser links the modules and fetches nothing.
"""

import json
import re
from collections.abc import Mapping
from importlib.resources import files
from string import punctuation
from urllib.parse import quote

from gamebatch.documents.errors import file_error

_IMPORT = re.compile(r"""^\s*(?:import|export)\b(?:[\w\s{},*$]+\bfrom)?\s*["'](.+?)["']""", re.MULTILINE)
# Left out of a page, to keep it small.
_COMMENT_LINE = re.compile(r"^ *//.*", re.MULTILINE)
# Of these, a URL would misread the first three, and "<" could end the script element.
_UNQUOTED = " " + "".join(mark for mark in punctuation if mark not in "%#?<")


def import_map(modules: Mapping[str, str]) -> str:
    """The JSON of an import map, for these sources by their names and for every file that they need."""
    sources = dict(modules)
    unread = list(sources)
    while unread:
        importer = unread.pop()
        for name in imports_of(sources[importer]):
            if name not in sources:
                sources[name] = _our_file(name, importer)
                unread.append(name)
    return json.dumps({"imports": {name: _data_url(name, source) for name, source in sources.items()}})


def imports_of(source: str) -> list[str]:
    return _IMPORT.findall(_COMMENT_LINE.sub("", source))


def _our_file(name: str, importer: str) -> str:
    package, _, path = name.partition("/")
    file = files("gamebatch") / path
    if package != "gamebatch" or not file.is_file():
        raise file_error(f"{importer} script", f'it imports "{name}", which is not a file of gamebatch')
    return file.read_text("utf-8")


def _data_url(name: str, source: str) -> str:
    # The last line names the module in a stack trace, which would otherwise quote the whole URL.
    text = f"{_COMMENT_LINE.sub('', source)}\n//# sourceURL={name}"
    return "data:text/javascript," + quote(text, safe=_UNQUOTED)
