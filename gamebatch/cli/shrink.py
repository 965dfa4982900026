import click

from gamebatch.cli.console import say, warn
from gamebatch.cli.options import load_and_warn, open_rules_option, reading_options, timeout_option
from gamebatch.conformance.checks import MOVE_RULES
from gamebatch.conformance.engine import CannotStartError, Engine
from gamebatch.conformance.shrinker import DEFAULT_RUNS, Failing, Shrinker
from gamebatch.documents.files import refuse_to_overwrite, write_file
from gamebatch.documents.text import plural, printable
from gamebatch.engine.rules import REFUSALS
from gamebatch.narration.sentences import command_text
from gamebatch.scenario.model import Options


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
    refuse_to_overwrite([output], [file])
    scenario = load_and_warn(file, options)
    saved = None

    def save_if_better() -> None:
        nonlocal saved
        if shrinker.best.content != saved:
            write_file(output, saved := shrinker.best.content)
            warn(f"run {shrinker.runs}: {_size_text(shrinker.best)}")

    try:
        shrinker = Shrinker(scenario, Engine(engine_command, timeout), output, open_rules, max_runs)
        save_if_better()
        try:
            shrinker.shrink(save_if_better)
        except KeyboardInterrupt:
            save_if_better()
            _report(shrinker, output)
            raise
    except CannotStartError as failure:
        raise failure.error from None
    _report(shrinker, output)


def _size_text(best: Failing) -> str:
    size = best.size
    return f"{plural(size.games, 'game')}, {plural(size.commands, 'command')}, {plural(size.cards, 'card')}"


def _report(shrinker: Shrinker, output: str) -> None:
    best = shrinker.best
    say(f"wrote {printable(output)}: {_size_text(best)}, after {plural(shrinker.runs, 'run')} of the engine")
    for game, plan in enumerate(best.plans if best.size.commands <= 40 else ()):
        for step, intent in enumerate(plan.intents):
            say(f"  {f'{game}.' * (len(best.plans) > 1)}{step}: {command_text(intent.action)}")
    say(
        'gamebatch says what is "expected", and the engine what it "got":'
        if best.result.cause == "mismatch"
        else "gamebatch plays it through, but:"
    )
    say("\n".join(f"  {line}" for line in best.result.details))
    if (fault := best.result.fault) and fault.rule:
        message = f": {REFUSALS[fault.rule].message}" if fault.rule in REFUSALS else ""
        say(f"decided by rule {fault.rule}, at {fault.command}{message}")
    elif intents := best.plans[-1].intents:
        rule = (
            next(iter(intents[-1].failing), None)
            or MOVE_RULES.get(intents[-1].action.command)
            or getattr(intents[-1].action, "rule", "")
        )
        say(f"the last command, {intents[-1].action.command}, is decided by rule {rule}")
