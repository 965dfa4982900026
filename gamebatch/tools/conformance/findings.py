"""What a shrunk input shows, in words."""

from collections import deque
from collections.abc import Iterator

from gamebatch.documents.text import plural, printable
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loop import trace
from gamebatch.tools.conformance.shrinker import Shrinker
from gamebatch.tools.conformance.suite_packs import replay_advice
from gamebatch.tools.golden.results import Result

_MOST_LISTED = 40


def findings(shrinker: Shrinker) -> Iterator[str]:
    best, runs = shrinker.best, plural(shrinker.runs, "run")
    scenario = best.candidate.scenario
    engines = "each engine" if shrinker.trusted else "the engine"
    yield f"wrote {printable(shrinker.name)}: {best.size}, after {runs} of {engines}"
    if advice := replay_advice(shrinker.options):
        yield advice
    if scenario:
        yield from _commands(scenario)
    if shrinker.trusted or scenario is None:
        yield from _against_trusted(shrinker)
    else:
        yield from _against_ours(shrinker, scenario)


def _commands(scenario: AnyScenario) -> Iterator[str]:
    if sum(len(game.actions) for game in scenario.games) > _MOST_LISTED:
        return
    presenter = scenario.rules.presenter()
    for index, game in enumerate(scenario.games):
        prefix = f"{index}." if len(scenario.games) > 1 else ""
        for step, action in enumerate(game.actions):
            yield f"  {prefix}{step}: {printable(presenter.command_text(action))}"


def _against_trusted(shrinker: Shrinker) -> Iterator[str]:
    result = shrinker.best.result
    if result.cause == "mismatch":
        yield from _quoted('--against says what is "expected", and --engine what it "got":', result)
    else:
        yield from _quoted("the trusted engine gets through it, but:", result)
    if not shrinker.is_done:
        yield "it stopped early, so the file may shrink further; --max-runs allows more runs"


def _against_ours(shrinker: Shrinker, scenario: AnyScenario) -> Iterator[str]:
    result, tester = shrinker.best.result, scenario.rules.tester()
    if result.cause == "mismatch":
        yield from _quoted('gamebatch says what is "expected", and the engine what it "got":', result)
        yield from _deciding_rule(result)
    else:
        yield from _quoted("gamebatch plays it through, but:", result)
        if earlier := shrinker.earlier_difference:
            yield from _quoted("asked just before that, the engine's state already differs:", earlier)
            yield from _deciding_rule(earlier)
        else:
            yield _last_command(scenario) or f"it fails with no commands at all: {tester.start_advice}"
    if len(scenario.games) > 1 and shrinker.is_done:
        yield f"it takes more than one game to show, {tester.carry_advice}"


def _last_command(scenario: AnyScenario) -> str | None:
    last = deque(trace(scenario), maxlen=1)
    if not last or (action := last[0].action) is None:
        return None
    rule = last[0].refusal.rule if last[0].refusal else action.rule
    if not rule:
        return printable(f"the last command is {action.command}")
    return printable(f"the last command, {action.command}, is decided by rule {rule}")


def _quoted(heading: str, result: Result) -> Iterator[str]:
    yield heading
    yield from (f"  {line}" for line in result.details)


def _deciding_rule(result: Result) -> Iterator[str]:
    if result.fault:
        yield str(result.fault)
