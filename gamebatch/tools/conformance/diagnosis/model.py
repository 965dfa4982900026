"""Our engine with some faults granted, and where another engine's output parts from it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import chain
from typing import Any, NamedTuple

import orjson

from gamebatch.documents.exact_json import dumps
from gamebatch.documents.leeway import EXACT, Leeway
from gamebatch.documents.text import Json
from gamebatch.kit import START, Blame, Hypothesis, Step, Wording
from gamebatch.kit.actions import ending_entry
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.tools.conformance.blame import GOES_ON, STOPS_EARLY, blame, own_entry, steps_to
from gamebatch.tools.conformance.diagnosis.rewrites import Reshaping, Rewording, Rewrites
from gamebatch.tools.conformance.engine import Answer
from gamebatch.tools.conformance.form import has_wrong_form
from gamebatch.tools.golden.origin import blamed_step
from gamebatch.tools.golden.reconciling import reconciled_entry
from gamebatch.tools.golden.rounding import rounded


class Run(NamedTuple):
    """A scenario under the true rules, and what the engine made of it."""

    scenario: AnyScenario
    answer: Answer


@dataclass
class Difference:
    """The first place at which a run parts from a model."""

    run: Run
    # The scenario under the model's rules.
    played: AnyScenario
    # How many of the engine's entries come before it.
    agreed: int
    step: Step[Any]
    # The entries at this place, as the engine would write ours and as it wrote its own. Either may be None.
    ours: Json
    written: Json
    # The latter as we would have written it.
    translated: Json
    # For an output that is too short or too long, with no step to blame.
    wording: Wording | None = None

    @cached_property
    def steps(self) -> list[Step[Any]]:
        return steps_to(self.played, self.step.game, self.step.number)

    @cached_property
    def theirs(self) -> Json:
        """What the engine said of this very step, if anything."""
        return own_entry(self.played, self.step, self.translated)

    @cached_property
    def blame(self) -> Blame:
        if self.wording:
            return Blame("", "", self.step.number, (self.wording,))
        is_malformed = self.theirs is not None and has_wrong_form(self.ours, self.written)
        return blame(self.played, self.steps, self.theirs, is_malformed)

    @property
    def key(self) -> str:
        """What it has in common with other differences of the same fault."""
        return self.blame.wordings[-1].text


class Model(NamedTuple):
    leeway: Leeway = EXACT
    granted: tuple[Hypothesis, ...] = ()
    # The queries whose answers are known to be wrong, for no reason that a hypothesis gives.
    ignored: frozenset[str] = frozenset()

    def granting(self, hypothesis: Hypothesis) -> "Model":
        return self._replace(granted=(*self.granted, hypothesis))

    def playing(self, scenario: AnyScenario) -> AnyScenario:
        changes = [each.change for each in self.granted if not isinstance(each.change, Rewrites)]
        played: AnyScenario = scenario.rules.tester().granting(scenario, changes) if changes else scenario
        return played

    def output(self, scenario: AnyScenario) -> list[Json]:
        return [ours for _, ours in self._written(self.playing(scenario)) if ours is not None]

    def last_entry(self, scenario: AnyScenario) -> Json:
        *_, (_, ours) = self._written(self.playing(scenario))
        return ours

    def ends_rightly(self, run: Run) -> bool:
        if not run.answer.entries:
            return False
        return self.agree(self.last_entry(run.scenario), self._tidied(run.answer.entries[-1]))

    def difference(self, run: Run) -> Difference | None:
        """None too if the run gave no output."""
        entries = run.answer.entries
        if entries is None or not run.scenario.games:
            return None
        played, rewrites = self.playing(run.scenario), self._rewrites()
        theirs = ((at, entry) for at, entry in enumerate(entries) if not self._ignores(entry))
        written = self._written(played)
        silent: list[Step[Any]] = []
        for step, ours in chain(written, [(None, None)]):
            if step and ours is None:
                silent += [step] if step.entry is None else []
                last = step
                continue
            agreed, other = next(theirs, (len(entries), None))
            other = self._tidied(other) if rewrites else other
            if step is None and agreed == len(entries):
                return None
            if step is None or not self.agree(ours, other):
                break
            silent, last = [], step
        ours, other = self._comparable(ours, other)
        translated = reduce(lambda entry, rewrite: rewrite.undone(entry), reversed(rewrites), other)
        cause = blamed_step([*silent, step] if step else silent, translated)
        if cause is None:
            return Difference(run, played, agreed, last, None, other, translated, GOES_ON)
        stops = not entries or (agreed == len(entries) and any(later is not None for _, later in written))
        ours = ours if cause is step else None
        return Difference(run, played, agreed, cause, ours, other, translated, STOPS_EARLY if stops else None)

    def agree(self, ours: Json, theirs: Json) -> bool:
        if self.leeway != EXACT:
            ours, theirs = self._comparable(ours, theirs)
        # Unlike `==`, this keeps 1, 1.0 and true apart.
        return dumps(ours, orjson.OPT_SORT_KEYS) == dumps(theirs, orjson.OPT_SORT_KEYS)

    def _comparable(self, ours: Json, theirs: Json) -> tuple[Json, Json]:
        decimals = self.leeway.decimals
        return rounded(ours, decimals), rounded(reconciled_entry(ours, theirs, self.leeway), decimals)

    def _tidied(self, theirs: Json) -> Json:
        for rewrite in self._rewrites():
            theirs = rewrite.without_extras(theirs) if isinstance(rewrite, Reshaping) else theirs
        return theirs

    def _ignores(self, entry: Json) -> bool:
        command = entry.get("command") if type(entry) is dict else None
        return type(command) is str and command in self.ignored

    def _rewrites(self) -> list[Rewording | Reshaping]:
        return [part for each in self.granted if isinstance(each.change, Rewrites) for part in each.change]

    def _written(self, played: AnyScenario) -> Iterator[tuple[Step[Any], Json]]:
        """Each step, with the entry that the engine should write for it, or None."""
        rewrites = self._rewrites()
        for step in _quiet_steps(played):
            ours = None if self._ignores(step.entry) else step.entry
            for rewrite in rewrites if ours is not None else ():
                ours = rewrite.applied(ours)
            yield step, ours


def _quiet_steps(scenario: AnyScenario) -> Iterator[Step[Any]]:
    """Like `trace`, but with no events or refusals, which would be most of the work."""
    carry = None
    for game, (setup, actions) in enumerate(scenario.games):
        state = scenario.rules.new_state(setup, carry)
        yield Step(game, START, None, ending_entry(state), None, [], state)
        for number, action in enumerate(actions):
            yield Step(game, number, action, action.perform(state), None, [], state)
        carry = scenario.rules.carry(state)
