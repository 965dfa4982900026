import os
from importlib.resources import files

import click

from gamebatch.cli.console import say
from gamebatch.documents.encoding import indented
from gamebatch.documents.text import printable
from gamebatch.kit import Options
from gamebatch.replay.envelope import scenario_schema
from gamebatch.replay.rules import find_game
from gamebatch.system.files import write_file
from gamebatch.tools.golden.references import reference_for
from gamebatch.tools.golden.starter.workflow import workflow_for


@click.command()
@click.argument("folder", default=".", metavar="[DIR]")
def command(folder: str) -> None:
    """Start a suite: two scenarios, the schema and a CI workflow. Nothing is overwritten."""
    for group in _starter_files():
        _write_if_new({os.path.normpath(os.path.join(folder, name)): group[name] for name in group})
    workflow = workflow_for(folder)
    if _write_if_new({workflow.path: workflow.content}):
        for advice in workflow.advice:
            say(advice)


def _write_if_new(group: dict[str, bytes]) -> bool:
    """Write all these files, or none if any of them exists. Returns whether they were written."""
    if existing := list(filter(os.path.lexists, group)):
        say("\n".join(f"kept {printable(path)}" for path in existing))
        return False
    for path, content in group.items():
        write_file(path, content)
        say(f"wrote {printable(path)}")
    return True


def _starter_files() -> list[dict[str, bytes]]:
    """Groups of files that only make sense together."""
    starter = files("gamebatch.tools.golden.starter")
    opening = (starter / "scenarios" / "opening.json").read_bytes()
    reference = reference_for("opening.json", opening, Options())
    return [
        {"input/tank.json": (starter / "scenarios" / "tank.json").read_bytes()},
        {"input/opening.json": opening, "ref/ref_opening.json": reference},
        {"scenario.schema.json": indented(scenario_schema(find_game(None), Options()))},
    ]
