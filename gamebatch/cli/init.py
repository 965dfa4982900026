import os

import click

from gamebatch.cli.console import say
from gamebatch.cli.options import rules_option
from gamebatch.documents.text import printable, shell_line
from gamebatch.starter.suites import NEW_GAME, rules_flags, starter_files
from gamebatch.starter.workflow import workflow_for
from gamebatch.system.files import write_file


@click.command()
@click.argument("folder", default=".", metavar="[DIR]")
@click.option(
    "--new-game", is_flag=True, help="Also write game.py, a small game to make your own, with its suite."
)
@rules_option
def command(folder: str, new_game: bool, rules: str | None) -> None:
    """Start a suite: two scenarios, the schema and a CI workflow. Nothing is overwritten."""
    if new_game and rules is not None:
        raise click.UsageError("--new-game writes a game of its own, so it takes no --rules")
    if new_game:
        _write_if_new(_under(folder, {"game.py": NEW_GAME.read_bytes()}))
        rules = os.path.join(folder, "game.py")
    for group in starter_files(rules, new_game):
        _write_if_new(_under(folder, group))
    flags = rules_flags(rules, folder)
    workflow = workflow_for(folder, flags)
    if _write_if_new({workflow.path: workflow.content}):
        for advice in workflow.advice:
            say(advice)
    if new_game:
        say(f"next: {shell_line('gamebatch', 'check', folder, '--rules', os.path.join(folder, 'game.py'))}")


def _under(folder: str, files: dict[str, bytes]) -> dict[str, bytes]:
    return {os.path.normpath(os.path.join(folder, name)): content for name, content in files.items()}


def _write_if_new(group: dict[str, bytes]) -> bool:
    """Write all these files, or none if any of them exists. Returns whether they were written."""
    if existing := list(filter(os.path.lexists, group)):
        say("\n".join(f"kept {printable(path)}" for path in existing))
        return False
    for path, content in group.items():
        write_file(path, content)
        say(f"wrote {printable(path)}")
    return True
