import click

from gamebatch.cli.console import say, warn
from gamebatch.cli.options import open_rules_option, reading_options, timeout_option
from gamebatch.cli.running import load_and_warn
from gamebatch.kit import Options
from gamebatch.system.files import check_target, protect, write_file
from gamebatch.tools.conformance.engine import Engine
from gamebatch.tools.conformance.findings import findings, size_text
from gamebatch.tools.conformance.shrinker import DEFAULT_RUNS, Shrinker


@click.command()
@click.argument("file")
@click.option(
    "--engine",
    "engine_command",
    required=True,
    metavar="CMD",
    help="The engine, as `check --engine` takes it.",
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
@open_rules_option
@reading_options
def command(
    file: str,
    engine_command: str,
    output: str,
    max_runs: int,
    timeout: float,
    open_rules: bool,
    options: Options,
) -> None:
    """Cut a scenario that another engine gets wrong down to a few commands."""
    scenario = load_and_warn(file, options)
    engine = Engine(engine_command, timeout)
    protect(engine.words)
    check_target(output)
    saved = None

    def save_if_better() -> None:
        nonlocal saved
        if shrinker.best.content != saved:
            write_file(output, saved := shrinker.best.content)
            warn(f"run {shrinker.runs}: {size_text(shrinker.best)}")

    shrinker = Shrinker(scenario, engine, output, open_rules, max_runs)
    save_if_better()
    try:
        shrinker.shrink(save_if_better)
    except KeyboardInterrupt:
        save_if_better()
        say("\n".join(findings(shrinker)))
        raise
    say("\n".join(findings(shrinker)))
