"""A smallest scenario that shows a fault."""

from collections.abc import Callable
from contextlib import suppress

from gamebatch.documents.errors import ScenarioError
from gamebatch.kit import Options, Query
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loop import opening_state
from gamebatch.tools.conformance.blame import guessed
from gamebatch.tools.conformance.diagnosis.clues import Clues
from gamebatch.tools.conformance.diagnosis.experiments import Lab, OutOfRunsError, moves_in, up_to
from gamebatch.tools.conformance.diagnosis.model import Model, Run
from gamebatch.tools.conformance.engine import Answer
from gamebatch.tools.conformance.judging import failure_of
from gamebatch.tools.conformance.shrinker import Candidate, Cutter
from gamebatch.tools.golden.results import FAILED, Result
from gamebatch.tools.golden.suite import Case

# How many cuts are tried on a hypothesis. They cost no run of the engine.
_CUTS_OF_A_HYPOTHESIS = 40


def example_of(clues: Clues, model: Model, lab: Lab, options: Options, runs: int) -> Run:
    """A run that parts from `model`, which lacks only this fault. It takes at most `runs` of the engine."""
    scenario, found = clues.run.scenario, clues.difference
    if found:
        actions = scenario.games[found.step.game].actions[: found.step.number + 1]
        kept = moves_in(actions[:-1])
        if kept and isinstance(found.step.action, Query):
            # Asked before the last move too, the query shows that this is the one.
            kept.insert(len(kept) - 1, actions[-1])
        scenario = up_to(scenario, found.step.game, [*kept, *actions[-1:]])

    def real(scenario: AnyScenario) -> Run:
        return lab.run(scenario, is_evidence=False)

    def foreseen(scenario: AnyScenario) -> Run:
        faulty = model._replace(granted=(*model.granted, *clues.hypotheses))
        return Run(scenario, Answer(faulty.output(scenario)))

    is_foreseen = clues.is_explained and bool(clues.hypotheses)
    # The suite asks for what it shows, so an open rule stays in where the fault needs it.
    for open_rules in (False, True):
        cutter = _Cutter(
            scenario.document.name, options, open_rules, _CUTS_OF_A_HYPOTHESIS if is_foreseen else runs
        )
        cutter.model, cutter.run = model, foreseen if is_foreseen else real
        with suppress(ScenarioError, OutOfRunsError):
            cutter.shrink(scenario)
        if hasattr(cutter, "best") and (small := cutter.best.candidate.scenario):
            scenario = small
            break
    if scenario.games and not any(game.actions for game in scenario.games):
        # The engine fails as the game starts, but a test with no command cannot be checked.
        opening = opening_state(scenario, last := len(scenario.games) - 1)
        scenario = up_to(scenario, last, list(scenario.rules.tester().probes(opening))[:1])
    # Only what the engine really gave is shown as its output.
    with suppress(OutOfRunsError):
        if (run := real(scenario)).answer.entries is None or model.difference(run):
            return run
    return clues.run


class _Cutter(Cutter):
    model: Model
    run: Callable[[AnyScenario], Run]

    def _run(self, candidate: Candidate) -> Result:
        assert candidate.scenario
        case, run = Case(self.name, self.name, ""), self.run(candidate.scenario)
        if run.answer.entries is None:
            return Result(case, FAILED, run.answer.cause, faults=(failure_of(run.answer),))
        if (found := self.model.difference(run)) is None:
            return Result(case)
        fault = guessed(found.blame.wordings[0])
        result = Result(case, FAILED, "mismatch", game=found.step.game, step=found.step.number)
        return result._replace(faults=(fault,), blamed_step=found.blame.step)
