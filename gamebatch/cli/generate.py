import os
from typing import Any, NamedTuple

import click
from click.core import ParameterSource

from gamebatch.cli.console import progress, say, warn
from gamebatch.cli.options import open_rules_option, pack_option, plugin_option, rules_option
from gamebatch.documents.document import indented
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import Json, plural, printable
from gamebatch.games.gwentstone.actions.base import EDITIONS
from gamebatch.kit import Options, Tester
from gamebatch.replay.loading import with_settings
from gamebatch.replay.rules import find_game
from gamebatch.replay.settings import NAME, SETTINGS_FILE, Settings, settings_in
from gamebatch.system.files import make_folder, read_bytes, write_file
from gamebatch.tools.conformance.generator import (
    DEFAULT_FILES,
    DEFAULT_GAMES,
    MAX_FILES,
    MAX_GAMES,
    MAX_GAMES_IN_ALL,
    Generator,
)
from gamebatch.tools.conformance.ladder import Ladder
from gamebatch.tools.conformance.suite_packs import carried_files, code_flags, with_suite_packs
from gamebatch.tools.golden.references import reference_for


@click.command()
@click.option("--out", "folder", required=True, metavar="DIR", help="Write the suite here.")
@rules_option
@click.option(
    "--edition",
    type=click.Choice(EDITIONS, case_sensitive=False),
    help="GwentStone's edition. Default: lite.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same bytes.")
@click.option(
    "--files",
    type=click.IntRange(1, MAX_FILES),
    default=DEFAULT_FILES,
    show_default=True,
    metavar="N",
    help="Scenarios to write.",
)
@click.option(
    "--games",
    type=click.IntRange(1, MAX_GAMES),
    default=DEFAULT_GAMES,
    show_default=True,
    metavar="N",
    help=f"Games in each file. A suite has at most {MAX_GAMES_IN_ALL:,} in all.",
)
@click.option("--graded", is_flag=True, help="Write short files by topic, with points, for partial credit.")
@click.option(
    "--only",
    multiple=True,
    metavar="TOPIC",
    help="With --graded, only these topics or rule numbers. Repeat it, or use commas.",
)
@open_rules_option
@pack_option
@plugin_option
@click.option("--force", is_flag=True, help="Replace files of the same names.")
def command(
    folder: str,
    rules: str | None,
    edition: str | None,
    seed: int,
    files: int,
    games: int,
    graded: bool,
    only: tuple[str, ...],
    open_rules: bool,
    packs: tuple[str, ...],
    plugins: tuple[str, ...],
    force: bool,
) -> None:
    """Write a suite that reaches every rule, for testing another engine."""
    if only and not graded:
        raise click.UsageError("--only needs --graded")
    for name in ("files", "games"):
        if graded and click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT:
            raise click.UsageError(f"--{name} does not go with --graded, where the topics decide it")
    if files * games > MAX_GAMES_IN_ALL:
        raise click.UsageError(
            f"--files times --games is {files * games:,} games, over the limit of {MAX_GAMES_IN_ALL:,}"
        )
    settings = settings_in(folder)
    options = with_settings(Options(edition, packs=packs, plugins=plugins, rules=rules), settings)
    game = find_game(options.rules).with_options(with_suite_packs(options, settings))
    # The files imply their edition, and the suite's settings name the packs.
    suite = _Suite(folder, settings, Options(plugins=plugins, rules=options.rules), force)
    if graded:
        _write_ladder(suite, Ladder(game, seed, open_rules, only))
    else:
        _write_mixed(suite, Generator(game, seed, open_rules), seed, files, games)
    if plugins:
        say(f"the suite loads no code by itself, so check it with {code_flags(options)}")


class _Suite(NamedTuple):
    folder: str
    settings: Settings
    reading: Options
    force: bool

    @property
    def inputs(self) -> str:
        return os.path.join(self.folder, self.settings.input_folder)

    def prepare(self, names: list[str], tester: Tester[Any, Any], points: dict[str, int]) -> None:
        """Make sure that nothing is in the way. Then give the suite what its new files need."""
        carried = _changed(
            self.folder, carried_files(self.folder, self.settings, tester, self.reading, points)
        )
        paths = [path for name in names for path in _paths(self.folder, name, self.settings)]
        paths += [path for path in carried if path != os.path.join(self.folder, SETTINGS_FILE)]
        if not self.force and (taken := next(filter(os.path.lexists, paths), None)):
            raise file_error(taken, "this file exists, so nothing was written; --force replaces it")
        for path, content in carried.items():
            make_folder(os.path.dirname(path))
            write_file(path, content, replaces_input=True)

    def write(self, name: str, scenario: dict[str, Json]) -> None:
        source, reference = _paths(self.folder, name, self.settings)
        content = indented(scenario)
        # Only now, so that a game that lacks a part leaves nothing behind.
        make_folder(self.inputs)
        write_file(reference, reference_for(source, content, self.reading))
        write_file(source, content)


def _write_mixed(suite: _Suite, generator: Generator, seed: int, files: int, games: int) -> None:
    names = [f"{generator.prefix}_{seed}_{index:03}" for index in range(files)]
    suite.prepare(names, generator.tester, {})
    with progress("generating", files) as advance:
        for name, scenario in zip(names, generator.files(files, games, suite.inputs), strict=True):
            suite.write(name, scenario)
            advance()
    missed = generator.missed()
    reached = f"{len(generator.goals) - len(missed)} of {len(generator.goals)} goals"
    say(f"wrote {plural(files, 'scenario')} to {printable(suite.folder)}, reaching {reached}")
    if missed:
        warn("`gamebatch coverage` names the rest; more --files may reach them")


def _write_ladder(suite: _Suite, ladder: Ladder) -> None:
    # The names are known only once the files are drafted, and the files are few and short.
    scenarios: dict[str, dict[str, Json]] = {}
    with progress("generating", len(ladder.topics)) as advance:
        for topic in ladder.topics:
            scenarios.update(ladder.files(topic, suite.inputs))
            advance()
    suite.prepare(list(scenarios), ladder.tester, ladder.points())
    for name, scenario in scenarios.items():
        suite.write(name, scenario)
    total = sum(map(settings_in(suite.folder).points_of, scenarios))
    reached = f"{len(ladder.met.intersection(ladder.goals))} of {len(ladder.goals)} goals"
    say(
        f"wrote {plural(len(scenarios), 'scenario')} on {plural(len(ladder.topics), 'topic')} "
        f"to {printable(suite.folder)}, worth {total:g} points, reaching {reached}"
    )
    if ladder.left_out:
        say(f"--only left out {printable(', '.join(topic.name for topic in ladder.left_out))}")
    if ladder.missed():
        warn("`gamebatch coverage` names the goals that were missed; another --seed may reach them")
    cases = filter(None, map(suite.settings.case_name, os.listdir(suite.inputs)))
    if others := [name for name in cases if name not in scenarios]:
        warn(
            f"the suite also has {plural(len(others), 'other scenario')}, whose points are not in this total"
        )


def _changed(folder: str, files: dict[str, bytes]) -> dict[str, bytes]:
    """Those of these files that the folder does not hold already, by their whole paths."""
    placed = {os.path.join(folder, *name.split("/")): content for name, content in files.items()}
    return {path: new for path, new in placed.items() if not os.path.isfile(path) or read_bytes(path) != new}


def _paths(folder: str, name: str, settings: Settings) -> tuple[str, str]:
    """A case's input and reference, named as the suite has it."""
    return (
        os.path.join(folder, settings.input_folder, settings.input.replace(NAME, name)),
        os.path.join(folder, "ref", settings.references[0].replace(NAME, name)),
    )
