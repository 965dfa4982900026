"""Finding the hypothesis under which our engine gives what the other one gave."""

from collections.abc import Collection
from math import inf
from random import Random

from gamebatch.documents.errors import ScenarioError
from gamebatch.kit import Hypothesis, Wording
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.tools.conformance.diagnosis.experiments import moves_in, probed, up_to, with_trial_moves
from gamebatch.tools.conformance.diagnosis.model import Difference, Model, Run
from gamebatch.tools.conformance.diagnosis.rewrites import Rewrites, rewrites_for
from gamebatch.tools.conformance.engine import Answer

# A hypothesis must mend this many outputs for each that it changes and leaves wrong, since two faults can
# first show in the same entry.
_MENDED_FOR_A_MISS = 3
_TRIALS = 8


def best_hypotheses(model: Model, found: Difference, evidence: list[Run]) -> list[Hypothesis]:
    """Of those that explain this difference and that no known output refutes, they explain most."""
    written = None if found.theirs is None else found.written
    offered = [
        *rewrites_for(found.steps[-1], found.ours, written, found.blame.rule),
        *found.played.rules.tester().hypotheses(found.played, found.steps, found.theirs),
    ]
    short = _without_queries(found)
    candidates = [
        each for each in offered if each not in model.granted and _matters(model, each, short, found)
    ]
    if not candidates:
        return []
    # The run that showed the difference comes first, since it refutes most.
    runs = [found.run, *(run for run in evidence if run.answer is not found.run.answer)]
    before = list(map(model.difference, runs))
    scores = {each: _score(model.granting(each), runs, before) for each in candidates}
    best = max(scores.values())
    rivals: dict[Wording, Hypothesis] = {}
    for each in candidates:
        if scores[each] == best > (0, 0):
            rivals.setdefault(each.wordings[0], each)
    return list(rivals.values())


def telling_apart(models: list[Model], found: Difference, known: Collection[str]) -> AnyScenario | None:
    """A scenario for which the first model and another give different outputs, if trial moves find one."""
    scenario, game = found.run.scenario, found.step.game
    moves, rng = moves_in(scenario.games[game].actions[: found.step.number + 1]), Random(0)
    for _ in range(_TRIALS):
        opening = up_to(scenario, game, moves[: rng.randint(len(moves) // 2, len(moves))])
        trial = with_trial_moves(models[0], opening, rng)
        trial = probed(models[0], trial, game, len(trial.games[game].actions) - 1, known)
        run = Run(trial, Answer(models[0].output(trial)))
        if parts := next(filter(None, (other.difference(run) for other in models[1:])), None):
            return up_to(trial, game, trial.games[game].actions[: parts.step.number + 1])
    return None


def _without_queries(found: Difference) -> AnyScenario:
    """The quickest way to the step of a difference."""
    scenario, step = found.run.scenario, found.step
    actions = scenario.games[step.game].actions[: step.number + 1]
    return up_to(scenario, step.game, [*moves_in(actions[:-1]), *actions[-1:]])


def _matters(model: Model, hypothesis: Hypothesis, short: AnyScenario, found: Difference) -> bool:
    """Whether it changes our entry for the last step. Few do, and only those are tried in full."""
    if isinstance(hypothesis.change, Rewrites):
        return True
    try:
        return not model.agree(model.granting(hypothesis).last_entry(short), found.ours)
    except ScenarioError:
        # It makes no sound game.
        return False


def _score(model: Model, runs: list[Run], before: list[Difference | None]) -> tuple[int, int]:
    """How many outputs it takes further, and how many it gives whole. (0, 0) if it is refuted."""
    mended = whole = missed = 0
    for run, old in zip(runs, before, strict=True):
        new = model.difference(run)
        gain = (new.agreed if new else inf) - old.agreed if old else -bool(new)
        if gain < 0 or (gain == 0 and run is runs[0]):
            return 0, 0
        mended += gain > 0
        whole += gain == inf
        missed += bool(old and new and gain == 0 and not model.agree(old.ours, new.ours))
    return (mended - missed, whole) if mended >= _MENDED_FOR_A_MISS * missed else (0, 0)
