"""Writing a graded suite's points into its gamebatch.toml."""

import json
import re
import tomllib
from collections.abc import Mapping

from gamebatch.documents.errors import file_error

POINTS_HEADER = re.compile(r"""\s*\[\s*["']?points["']?\s*\]""")


def with_points(text: str, points: Mapping[str, int], path: str) -> str:
    """The settings with these patterns at the end of [points]. What is there stays, and so counts first."""
    old = tomllib.loads(text)
    added = {pattern: worth for pattern, worth in points.items() if pattern not in old.get("points", {})}
    if not added:
        return text
    if "points" in old and not any(map(POINTS_HEADER.match, text.split("\n"))):
        raise file_error(path, "write the points under a line [points], so that more can be added to them")
    ending = "\r\n" if "\r\n" in text else "\n"
    lines = text.removesuffix(ending).split(ending) if text else []
    if "points" not in old:
        lines += ["", "[points]"] if lines else ["[points]"]
    # The settings have no other table, so this one reaches to the end of the file.
    lines += [f"{json.dumps(pattern, ensure_ascii=False)} = {worth}" for pattern, worth in added.items()]
    return "".join(line + ending for line in lines)
