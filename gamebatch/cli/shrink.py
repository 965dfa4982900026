import click

from gamebatch.cli.console import say, warn
from gamebatch.cli.engine_choice import EngineChoice
from gamebatch.cli.options import (
    classpath_option,
    decimals_option,
    java_args_option,
    java_option,
    open_rules_option,
    reading_options,
    timeout_option,
)
from gamebatch.kit import Options
from gamebatch.replay.loading import load_input, read_settled
from gamebatch.replay.rules import has_no_game
from gamebatch.replay.settings import settings_for
from gamebatch.system.files import check_target, protect, write_file
from gamebatch.tools.conformance.engine import Engine
from gamebatch.tools.conformance.findings import findings
from gamebatch.tools.conformance.shrinker import DEFAULT_RUNS, Failing, Shrinker, errors_of_against


@click.command()
@click.argument("file")
@click.option("--engine", "engine_command", metavar="CMD", help="The engine, as `check --engine` takes it.")
@java_option
@classpath_option
@java_args_option
@click.option(
    "--against",
    "trusted_command",
    metavar="CMD",
    help="Compare with this trusted engine, and not with gamebatch's own.",
)
@click.option("-o", "output", required=True, metavar="PATH", help="Write the small scenario here.")
@click.option(
    "--max-runs",
    type=click.IntRange(2),
    default=DEFAULT_RUNS,
    show_default=True,
    metavar="N",
    help="Stop after this many runs of the engine.",
)
@timeout_option
@decimals_option
@open_rules_option
@reading_options
def command(
    file: str,
    engine_command: str | None,
    java: str | None,
    classpath: str | None,
    java_args: str | None,
    trusted_command: str | None,
    output: str,
    max_runs: int,
    timeout: float | None,
    decimals: int | None,
    open_rules: bool,
    options: Options,
) -> None:
    """Cut a scenario that another engine gets wrong down to a few commands."""
    choice = EngineChoice(engine_command, java, classpath, java_args)
    choice.refuse_conflicts()
    if choice.name is None:
        raise click.UsageError("Missing option '--engine' or '--java'.")
    document, options = load_input(file, options._replace(decimals=decimals))
    if has_no_game(options) and trusted_command is None:
        raise click.UsageError(
            'the rules are "none", so give a trusted engine to compare with: --against CMD'
        )
    scenario = None if has_no_game(options) else read_settled(document, options)
    for warning in scenario.warnings if scenario else ():
        warn(warning)
    engine = choice.engine(timeout, settings_for(file))
    with errors_of_against():
        trusted = None if trusted_command is None else Engine(trusted_command, engine.timeout)
    protect(engine.words + (trusted.words if trusted else []))
    check_target(output)
    saved = None

    def save(best: Failing) -> None:
        nonlocal saved
        if best.candidate.content != saved:
            write_file(output, best.candidate.content)
            saved = best.candidate.content
            warn(f"run {shrinker.runs}: {best.size}")

    shrinker = Shrinker(engine, output, options, open_rules, max_runs, save)
    try:
        if trusted:
            shrinker.shrink_against(trusted, document, scenario)
        elif scenario:
            shrinker.shrink(scenario)
    except KeyboardInterrupt:
        if saved is not None:
            save(shrinker.best)
            say("\n".join(findings(shrinker)))
        raise
    say("\n".join(findings(shrinker)))
