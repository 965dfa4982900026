from collections.abc import Iterator
from itertools import cycle, islice
from random import Random

import click

from gamebatch.cli.console import say
from gamebatch.cli.options import reading_options
from gamebatch.cli.running import find_files, load_and_warn
from gamebatch.documents.document import from_value, indented
from gamebatch.documents.text import plural, printable
from gamebatch.kit.options import Options
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loading import read_settled
from gamebatch.replay.rules import find_game
from gamebatch.tools.conformance.invariants import INVARIANTS, Breach, Findings, Trial
from gamebatch.tools.conformance.leaks import TellingEvents


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE...]")
@click.option(
    "--games", type=click.IntRange(1, 10**6), default=30, show_default=True, help="How many to play."
)
@click.option("--seed", type=int, default=0, show_default=True, help="Decides the games.")
@reading_options
def command(files: tuple[str, ...], games: int, seed: int, options: Options) -> int:
    """Test a game's code against what must hold in every game.

    The games start from the set-ups of these scenarios or folders, or else from random ones.
    """
    rng = Random(seed)
    given = [load_and_warn(path, options) for name in files for path in find_files(name)]
    written = [(scenario, index) for scenario in given for index in range(len(scenario.games))]
    if files and not written:
        raise click.UsageError("these files have no game to start from")
    starts = cycle(written) if written else _random_starts(options, rng)
    findings = Findings(Random(seed))
    for scenario, index in islice(starts, max(games, len(written))):
        if breach := Trial(scenario.rules, scenario.games[index].setup, rng, findings).run():
            _tell(breach, scenario, index)
            return 1
    for invariant, why_not in INVARIANTS.items():
        if checks := findings.checked[invariant]:
            say(f" {invariant} ({plural(checks, 'check')})", "ok", "green")
        else:
            say(f" {invariant}: not tried, since {why_not}", "--", "yellow")
    _tell_of_events(findings.events)
    return 0


def _tell_of_events(events: TellingEvents) -> None:
    """That is no failure, since a game may mean to show something only once."""
    if events.found:
        say("These events tell a player more than their view does. Check that each is meant to:")
    elif events.looks:
        say(f"No event was seen to tell a player more than their view does ({plural(events.looks, 'look')}).")
    for (name, is_other), example in sorted(events.found.items()):
        whose = "another's" if is_other else "their own"
        say(f"  {printable(name)}, after {whose} move: {example}")


def _random_starts(options: Options, rng: Random) -> Iterator[tuple[AnyScenario, int]]:
    contest = find_game(options.rules).contest().with_options(options)
    while True:
        written = contest.deal(rng, rng.choice(contest.game.player_counts)).scenario([])
        yield read_settled(from_value("<random game>", written), contest.options), 0


def _tell(breach: Breach, scenario: AnyScenario, index: int) -> None:
    written = scenario.document.value
    game = written["games"][index] | {"actions": breach.actions}
    say(f"{breach.invariant}\n  {breach.detail}\nThis scenario leads to it:", "FAIL", "red")
    say(indented(written | {"games": [game]}).decode().rstrip())
