"""Diagnosis: from an engine's failing tests to its faults.

For each failing test, smallest first:

1. Probe. Run the game again with queries after every move, to find the first wrong state.
2. Explain. Look for a hypothesis under which our engine gives the same, in every output that is known.
3. Look behind it. Grant that hypothesis, and compare again.

What no hypothesis explains is grouped by what the probe found.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from gamebatch.documents.leeway import Leeway
from gamebatch.kit import START, Hypothesis, Move, Query, Wording
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.tools.conformance.blame import steps_to
from gamebatch.tools.conformance.diagnosis import experiments
from gamebatch.tools.conformance.diagnosis.clues import Clues
from gamebatch.tools.conformance.diagnosis.experiments import Lab, OutOfRunsError
from gamebatch.tools.conformance.diagnosis.explaining import best_hypotheses, telling_apart
from gamebatch.tools.conformance.diagnosis.model import Difference, Model, Run
from gamebatch.tools.conformance.diagnosis.rewrites import Rewrites
from gamebatch.tools.conformance.judging import failure_of

_MOST_GRANTED = 24
# After this many probes have led from one guess to the same fault, the guess is believed.
_PROBES_OF_A_GUESS = 3
_CARRIES_OVER = "State is kept from one game to the next"
_NO_SNAPSHOT = "A query's answer is changed by later commands"


@dataclass
class Trail:
    """What has come of following one failing test."""

    # The test itself, and the runs that have stood in for it or for a game of it.
    runs: list[Run]
    faults: list[Clues] = field(default_factory=list)
    # Whether all of it has been seen to agree with the model.
    agrees: bool = True

    @property
    def is_excused(self) -> bool:
        changes = (each.change for clues in self.faults for each in clues.hypotheses)
        if any(isinstance(change, Rewrites) and change.hides_values for change in changes):
            return False
        return self.agrees and all(clues.is_explained for clues in self.faults)


def carrying_over(scenario: AnyScenario) -> Wording:
    """Under the rule by which a game starts."""
    start = steps_to(scenario, 0, START)
    return Wording(scenario.rules.tester().blame(scenario, start, None).rule, _CARRIES_OVER)


def _reach(model: Model, run: Run) -> object:
    """How far a model accounts for a run."""
    if run.answer.entries is None:
        return experiments.first_open_case(model, run.scenario)
    found = model.difference(run)
    return found and found.agreed


class Search:
    def __init__(self, lab: Lab, leeway: Leeway) -> None:
        self.lab = lab
        self.model = Model(leeway)
        self.faults: dict[str, Clues] = {}
        # The faults to which probes have led, by the guess from the test's own output or by its crash.
        self._outcomes: dict[str, list[Clues]] = {}

    def follow(self, run: Run) -> Trail:
        trail = Trail([run])
        self._follow(trail, run)
        return trail

    def conclude(self, trail: Trail) -> None:
        """Put first the granted faults without which a trail would go another way."""
        needed, model = [], self.model
        reach = [_reach(model, run) for run in trail.runs]
        # Ignoring a query can stand in for a hypothesis, so it is the first to be taken back.
        for clues in sorted(self.faults.values(), key=lambda clues: not clues.ignored):
            if clues.hypotheses or clues.ignored:
                without = clues.taken_from(model)
                if [_reach(without, run) for run in trail.runs] == reach:
                    model = without
                else:
                    needed.append(clues)
        trail.faults = list(dict.fromkeys(map(self._merged, (*needed, *trail.faults))))

    def _merged(self, clues: Clues) -> Clues:
        """A hypothesis has explained only a part, if its rule is also broken in a way that it does not."""
        if clues.told is None and clues.is_explained and (rule := clues.wording().rule):
            for other in self.faults.values():
                if not other.is_explained and any(case[0].rule == rule for case in other.confirmed):
                    return other
        return clues

    def _follow(self, trail: Trail, run: Run) -> None:
        """Grow the model until it gives this run's output, or a fault is met that it cannot take in."""
        while True:
            found = self.model.difference(run)
            if found is None and run.answer.entries is not None:
                return
            try:
                if self._is_in_an_open_case(run, found):
                    self._stand_in(trail, experiments.without_open_cases(self.model, run.scenario))
                    return
                grew = self._examine(trail, found) if found else self._examine_crash(trail, run)
            except OutOfRunsError:
                grew = self._guess(trail, run, found)
            if not grew:
                return

    def _is_in_an_open_case(self, run: Run, found: Difference | None) -> bool:
        """A fault can lead a script to a card that is not there, and then any engine may do anything."""
        first = experiments.first_open_case(self.model, run.scenario)
        return first is not None and (found is None or first <= (found.step.game, found.step.number))

    def _stand_in(self, trail: Trail, scenario: AnyScenario) -> None:
        trail.runs.append(run := self.lab.run(scenario))
        self._follow(trail, run)

    def _examine(self, trail: Trail, found: Difference) -> bool:
        """Whether the model has grown."""
        if known := self._spoiler(found) or self._believed(found.key):
            return self._meet(trail, known)
        scenario, step = found.run.scenario, found.step
        carried = scenario.rules.tester().carried_queries
        if step.game > 0 and not (step.action and step.action.command in carried):
            lone = self.model.difference(self.lab.run(experiments.alone(scenario, step.game)))
            if lone is None or lone.step.number > step.number:
                self._meet_carry_over(trail, found.run, found)
            for game in range(step.game, len(scenario.games)):
                self._stand_in(trail, experiments.alone(scenario, game))
            return False
        probe = self._probe(scenario, step.game, step.number)
        if isinstance(step.action, Query) and self.model.ends_rightly(probe):
            # The same query is right where nothing follows it.
            clues = self._clues(found, (Wording(step.action.rule, _NO_SNAPSHOT),))
            clues.is_explained = False
            self._outcomes.setdefault(found.key, []).append(clues)
            return self._meet(trail, clues)
        first = self.model.difference(probe)
        return self._account_for(trail, first or found, found.key, is_confirmed=first is not None)

    def _probe(self, scenario: AnyScenario, game: int, last: int) -> Run:
        return self.lab.run(experiments.probed(self.model, scenario, game, last, self.lab.known_commands()))

    def _explanation(self, found: Difference) -> tuple[Hypothesis | None, bool]:
        """Also whether it has no rival. Where several fit, the engine is asked to decide."""
        while len(rivals := best_hypotheses(self.model, found, self.lab.evidence)) > 1:
            trial = telling_apart(list(map(self.model.granting, rivals)), found, self.lab.known_commands())
            if trial is None:
                break
            known = len(self.lab.evidence)
            with suppress(OutOfRunsError):
                self.lab.run(trial)
            if len(self.lab.evidence) == known:
                return rivals[0], False
        return next(iter(rivals), None), True

    def _account_for(self, trail: Trail, found: Difference, guess: str, is_confirmed: bool) -> bool:
        if spoiler := self._spoiler(found):
            return self._meet(trail, spoiler)
        may_grow = len(self.model.granted) < _MOST_GRANTED and not found.wording
        hypothesis, is_sure = self._explanation(found) if may_grow else (None, False)
        if hypothesis:
            self._clues_for(hypothesis, found, is_confirmed and is_sure).hypotheses.append(hypothesis)
            self.model = self.model.granting(hypothesis)
            return True
        action = found.step.action
        if is_confirmed and isinstance(action, Move) and not found.wording:
            with suppress(OutOfRunsError):
                found = self.lab.first_wrong_move(self.model, found)
        clues = self._clues(found, found.blame.wordings, is_confirmed)
        clues.is_explained = False
        if found.blame.spoils is not None and isinstance(action, Query):
            clues.ignored.add(action.command)
            clues.spoiled.update(found.blame.spoils)
            self.model = self.model._replace(ignored=self.model.ignored | {action.command})
            return True
        if is_confirmed:
            self._outcomes.setdefault(guess, []).append(clues)
        return self._meet(trail, clues)

    def _examine_crash(self, trail: Trail, run: Run) -> bool:
        """Halving finds the command that crashes, unless a wrong state shows on the way."""
        scenario, crash = run.scenario, str(failure_of(run.answer))
        if known := self._outcomes.get(crash):
            return self._meet(trail, known[-1])
        if len(scenario.games) > 1:
            games = [experiments.alone(scenario, game) for game in range(len(scenario.games))]
            if all(self.lab.run(game).answer.entries is not None for game in games):
                self._meet_carry_over(trail, run, None)
            for game in games:
                self._stand_in(trail, game)
            return False
        low, high, shortest = START, len(scenario.games[0].actions) - 1, run
        while low < high:
            middle = (low + high) // 2
            probe = self._probe(scenario, 0, middle)
            if found := self.model.difference(probe):
                return self._account_for(trail, found, crash, is_confirmed=True)
            if probe.answer.entries is None:
                high, shortest = middle, probe
            else:
                low = middle + 1
        step = steps_to(self.model.playing(scenario), 0, high)[-1]
        command = step.action.command if step.action else "startGame"
        rule = step.refusal.rule if step.refusal else step.action.rule if step.action else ""
        # What a move does last, such as a card's effect, is the most that can be said of it.
        rule = step.events[-1]["rule"] or rule if step.events and step.action else rule
        general = Wording(rule, crash)
        exact = Wording(rule, crash.replace("crashed", f"crashed in {command}", 1))
        cut = Run(experiments.up_to(scenario, 0, scenario.games[0].actions[: high + 1]), shortest.answer)
        clues = self.faults.setdefault(crash, Clues(cut, self.model, None, command, is_explained=False))
        clues.note((exact, general), is_confirmed=True)
        self._outcomes[crash] = [clues]
        return self._meet(trail, clues)

    def _guess(self, trail: Trail, run: Run, found: Difference | None) -> bool:
        """Do without experiments."""
        if self._is_in_an_open_case(run, found):
            trail.agrees = False
            return False
        if found is None:
            crash = str(failure_of(run.answer))
            clues = self.faults.setdefault(crash, Clues(run, self.model, None, "", is_explained=False))
            # That it crashed is no guess.
            clues.confirmed = clues.confirmed or [(Wording("", crash),)]
            return self._meet(trail, clues)
        if found.step.game > 0 and _CARRIES_OVER in self.faults:
            return self._meet(trail, self.faults[_CARRIES_OVER])
        if known := self._outcomes.get(found.key):
            return self._meet(trail, known[-1])
        return self._account_for(trail, found, found.key, is_confirmed=False)

    def _meet_carry_over(self, trail: Trail, run: Run, found: Difference | None) -> None:
        """This hypothesis is granted by running each game alone."""
        clues = self.faults.setdefault(_CARRIES_OVER, Clues(run, self.model, found, "startGame"))
        clues.note((carrying_over(run.scenario),), is_confirmed=True)
        trail.faults.append(clues)

    def _clues(self, found: Difference, wordings: tuple[Wording, ...], is_confirmed: bool = True) -> Clues:
        clues = self.faults.setdefault(
            wordings[-1].text, Clues(found.run, self.model, found, found.blame.command)
        )
        clues.note(wordings, is_confirmed)
        return clues

    def _clues_for(self, hypothesis: Hypothesis, found: Difference, is_confirmed: bool) -> Clues:
        """Two changes to one rule, such as a card's row and its keyword, mostly have one cause."""
        rule, text = hypothesis.wordings[0]
        if rule and hypothesis.wordings[-1].text not in self.faults:
            for clues in self.faults.values():
                if clues.hypotheses and clues.told is None and clues.wording().rule == rule:
                    clues.also.append(text)
                    return clues
        return self._clues(found, hypothesis.wordings, is_confirmed)

    def _believed(self, guess: str) -> Clues | None:
        for clues, probes in Counter(self._outcomes.get(guess, ())).items():
            if probes >= _PROBES_OF_A_GUESS:
                return clues
        return None

    def _spoiler(self, found: Difference) -> Clues | None:
        """The fault in an ignored answer, such as the mana, from which this verdict may follow."""
        if not isinstance(found.step.action, Move):
            return None
        return next((clues for clues in self.faults.values() if found.blame.rule in clues.spoiled), None)

    @staticmethod
    def _meet(trail: Trail, clues: Clues) -> bool:
        """End a trail at a fault that the model cannot take in."""
        trail.faults.append(clues)
        trail.agrees = False
        return False
