"""An index of a check's failures, and a replay page for each."""

import os
from contextlib import suppress
from urllib.parse import quote

import orjson

from gamebatch.documents.document import load
from gamebatch.documents.errors import ScenarioError, file_error
from gamebatch.documents.files import read_bytes, write_file
from gamebatch.golden.compare import output_entries
from gamebatch.golden.reports import ORPHAN, summary
from gamebatch.golden.results import ERROR, PASSED, Outcome, Result
from gamebatch.scenario.deserializer import load_scenario
from gamebatch.scenario.model import Options
from gamebatch.viewer.html import document, text
from gamebatch.viewer.replay_page import Outputs, replay_page
from gamebatch.viewer.skin import Skin

_TITLE = "gamebatch check"


def refuse_another_index(folder: str) -> None:
    """The user named only the folder, so its index may be a page that they did not have in mind."""
    index = os.path.join(folder, "index.html")
    if os.path.isfile(index) and f"<title>{_TITLE}</title>".encode() not in read_bytes(index):
        raise file_error(index, "this page is not from an earlier check, so it is kept; use another folder")


def write_failure_pages(outcome: Outcome, folder: str, options: Options) -> str:
    """Returns the index's path."""
    skin = Skin()
    body = [
        f"<main><h1>{_TITLE}</h1>",
        f"<p>{text(outcome.folder)}: {text(outcome.emptiness or summary(outcome))}</p>",
    ]
    groups = [(str(fault), results) for fault, results in outcome.faults()]
    if others := [result for result in outcome.results if result.status != PASSED and not result.fault]:
        groups.append(("Failures", others))
    for heading, results in groups:
        body.append(f"<h2>{text(heading)}</h2>")
        for result in results:
            name = text(result.case.name)
            if link := _write_page(result, folder, skin, options):
                name = f'<a href="{text(link)}">{name}</a>'
            details = "\n".join(map(text, result.details))
            body.append(
                f"<section><h3>{name} <small>{text(result.cause)}</small></h3><pre>{details}</pre></section>"
            )
    body += [f"<p>{text(orphan)}: {ORPHAN}</p>" for orphan in outcome.orphans]
    index = os.path.join(folder, "index.html")
    write_file(index, document(_TITLE, "\n".join([*body, "</main>"])))
    return index


def _write_page(result: Result, folder: str, skin: Skin, options: Options) -> str | None:
    """The link to the page, if the scenario has anything to show."""
    if result.status == ERROR:
        return None
    reference = None
    with suppress(ScenarioError):
        reference = output_entries(load(result.case.reference, options.max_bytes))
    scenario = load_scenario(result.case.input, options)
    if not scenario.games:
        return None
    outputs = Outputs(reference, orjson.loads(result.actual) if result.actual else None)
    notes = result.details[:1] if result.step is None else ()
    games = [result.game] if result.game is not None and len(scenario.games) > 3 else []
    relative = f"cases/{result.case.name}.html"
    write_file(os.path.join(folder, relative), replay_page(scenario, skin, games, outputs, notes).content)
    return quote(os.fsencode(relative)) + (
        "" if result.step is None else f"#game={result.game}&step={result.step}"
    )
