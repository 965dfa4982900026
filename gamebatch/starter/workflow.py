"""The GitHub workflow of a new suite: where it goes, and what it says."""

import json
import os
import re
import shlex
from collections.abc import Sequence
from importlib import metadata
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from zlib import crc32

from gamebatch.documents.text import printable


class Workflow(NamedTuple):
    path: str
    content: bytes
    # What the user has still to do before it works.
    advice: list[str]


def workflow_for(folder: str, flags: Sequence[str] = ()) -> Workflow:
    """The workflow that checks the suite in `folder`. GitHub looks for it only at the top of a repository."""
    suite = Path(os.path.realpath(folder))
    top = next((parent for parent in (suite, *suite.parents) if os.path.exists(parent / ".git")), None)
    inside = suite.relative_to(top or suite)
    name = _workflow_name(inside)
    base = os.path.relpath(top) if top and inside.parts else folder
    path = os.path.normpath(os.path.join(base, ".github", "workflows", f"{name}.yml"))
    source = install_source()
    check = shlex.join(["gamebatch", "check", "--strict", *flags])
    values = {"CHECK": check, "NAME": name, "SOURCE": source, "FOLDER": inside.as_posix()}
    template = (files("gamebatch.starter") / "workflow.yml").read_text("utf-8")
    content = re.sub(r"@([A-Z]+)@", lambda match: _yaml_text(values[match[1]]), template)

    advice = []
    if top is None:
        advice.append(
            f"GitHub runs the workflow only if {printable(folder)} becomes the top of a git repository. "
            "If it becomes a subfolder, run `gamebatch init` on it again."
        )
    if not source:
        advice.append(
            f'Before you push, set GAMEBATCH_SOURCE in {printable(path)} to "git+" and gamebatch\'s '
            "clone URL, or to the path of a wheel in your repository."
        )
    return Workflow(path, content.encode(), advice)


def install_source() -> str:
    """What pip installed gamebatch from, if that is an address that needs no login, or else nothing."""
    try:
        origin = json.loads(metadata.distribution("gamebatch").read_text("direct_url.json") or "")
        url = urlsplit(origin["url"])
    except (metadata.PackageNotFoundError, ValueError, KeyError):
        return ""
    if url.scheme != "https" or "@" in url.netloc or url.query:
        return ""
    # Only a repository's address is taken: that of a download may itself be the secret.
    repository = origin.get("vcs_info", {})
    if repository.get("vcs") != "git":
        return ""
    subfolder = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
    return f"git+{origin['url']}@{repository['commit_id']}{subfolder}"


def _workflow_name(inside: Path) -> str:
    """Each suite of a repository has its own. A checksum tells apart folders such as a/b and a-b."""
    if not inside.parts:
        return "gamebatch"
    folder = inside.as_posix()
    plain = re.sub(r"[^A-Za-z0-9_-]+", "-", folder)[:60]
    return f"gamebatch-{plain}" if plain == folder else f"gamebatch-{plain}-{crc32(os.fsencode(folder)):08x}"


def _yaml_text(text: str) -> str:
    """A quoted YAML string in which GitHub finds no expression to evaluate."""
    return printable(json.dumps(text.replace("${{", "${{ '${{' }}"), ensure_ascii=False))
