"""Finding what is wrong with another engine, by experiment. search.py has the method."""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress

from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.layout import one_line
from gamebatch.kit import Options
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loading import open_input, read_settled
from gamebatch.replay.loop import all_entries
from gamebatch.replay.rules import has_no_game, reporting_game_errors
from gamebatch.replay.settings import settings_for
from gamebatch.system.files import read_bytes
from gamebatch.tools.conformance.diagnosis.clues import Clues
from gamebatch.tools.conformance.diagnosis.examples import example_of
from gamebatch.tools.conformance.diagnosis.experiments import Lab, OutOfRunsError, alone
from gamebatch.tools.conformance.diagnosis.lessons import lesson_of
from gamebatch.tools.conformance.diagnosis.model import Model, Run
from gamebatch.tools.conformance.diagnosis.search import Search, carrying_over
from gamebatch.tools.conformance.engine import Answer, Engine
from gamebatch.tools.golden.outputs import read_output
from gamebatch.tools.golden.results import PASSED, Fault, Result
from gamebatch.tools.golden.scores import worth_of
from gamebatch.tools.golden.suite import Case

_RUNS_FOR_A_TEST = 0.75
_FEWEST_RUNS = 16
# These many of them are kept back for the examples.
_RUNS_FOR_EXAMPLES = 4
# Diagnosis holds the files that it uses. Of a test past these sizes it holds one game, if that is short.
_MOST_BYTES = 2 << 20
_MOST_BYTES_IN_ALL = 16 << 20
_MOST_COMMANDS = 5000


class Diagnosis:
    """Of one engine, or with None, of outputs that it has written."""

    def __init__(self, engine: Engine | None, options: Options, more_runs: int = 0) -> None:
        """`more_runs` are for each fault's example, beyond the budget."""
        self._more_runs = more_runs
        self._options = options
        self._lab = Lab(engine)
        self._lab.runs_left = _FEWEST_RUNS
        self._search = Search(self._lab, options.leeway)
        self._tests = 0
        self._room = _MOST_BYTES_IN_ALL
        # They are read only once a failure needs them.
        self._passed: list[Result] = []
        self._read_with, self._input_folder = options, "input"

    def explain(self, results: Sequence[Result]) -> list[Result]:
        """The same results with their faults. A later call changes nothing that this one has said."""
        before, self._tests = self._budget(), self._tests + len(results)
        self._lab.runs_left += self._budget() - before
        self._passed += [result for result in results if result.status == PASSED]
        failed = [result for result in results if _can_be_followed(result)]
        if not failed:
            return list(results)
        # The cases of which only one game is followed.
        in_part: set[Case] = set()
        with reporting_game_errors():
            runs = {}
            for result in sorted(failed, key=_size):
                if run := self._run_of(result):
                    runs[result.case] = run
                    self._lab.evidence += [] if run.answer.entries is None else [run]
                elif run := self._run_of_its_game(result):
                    runs[result.case] = run
                    in_part.add(result.case)
            self._lab.evidence += filter(None, map(self._run_of, sorted(self._passed, key=_size)))
            self._passed = []
            # A crash is often the result of a fault that another test shows plainly.
            in_order = sorted(runs, key=lambda case: runs[case].answer.entries is None)
            self._lab.runs_left -= _RUNS_FOR_EXAMPLES
            trails = {case: self._search.follow(runs[case]) for case in in_order}
            self._lab.runs_left += _RUNS_FOR_EXAMPLES
            for trail in trails.values():
                self._search.conclude(trail)
            met = (clues for trail in trails.values() for clues in trail.faults)
            untold = [each for each in dict.fromkeys(met) if each.told is None]
            # Those that a hypothesis explains take one run each.
            untold.sort(key=lambda clues: not clues.is_explained)
            for at, clues in enumerate(untold):
                clues.told = self._told(clues, len(untold) - at)

        def explained(result: Result) -> Result:
            if (trail := trails.get(result.case)) is None:
                return result
            if not trail.faults:
                return _right_alone(result, trail.runs[0].scenario) if result.case in in_part else result
            is_excused = trail.is_excused and result.case not in in_part
            return result._replace(
                faults=tuple(clues.told for clues in trail.faults if clues.told),
                blamed_step=None if self._lab.engine else result.blamed_step,
                is_excused=is_excused and self._has_our_reference(result, trail.runs[0]),
            )

        return list(map(explained, results))

    def _budget(self) -> int:
        return max(_FEWEST_RUNS, int(self._tests * _RUNS_FOR_A_TEST))

    def _run_of(self, result: Result) -> Run | None:
        case, size = result.case, _size(result)
        if size > min(self._room, _MOST_BYTES) or (result.cause == "mismatch" and result.actual is None):
            return None
        self._room -= size
        try:
            if (scenario := self._read(result)) is None:
                return None
            if result.cause == "crash":
                assert result.fault
                return Run(scenario, Answer(None, "crash", signature=result.fault.signature))
            output = result.actual or _reference(result)
            return Run(scenario, Answer(read_output(case.name, output) if output else all_entries(scenario)))
        except ScenarioError:
            # It has changed since it was checked.
            return None

    def _run_of_its_game(self, result: Result) -> Run | None:
        """Of a file that is too large to hold, the game that goes wrong is run alone."""
        if result.game is None or result.cause != "mismatch" or self._lab.engine is None:
            return None
        with suppress(ScenarioError, OutOfRunsError):
            scenario = self._read(result)
            if scenario and len(scenario.games[result.game].actions) <= _MOST_COMMANDS:
                return self._lab.run(alone(scenario, result.game))
        return None

    def _read(self, result: Result) -> AnyScenario | None:
        document, options = open_input(result.case.input, self._options)
        if has_no_game(options):
            return None
        if result.status != PASSED:
            self._read_with, self._input_folder = options, settings_for(result.case.input).input_folder
            self._search.model = self._search.model._replace(leeway=options.leeway)
        return read_settled(document, options)

    def _has_our_reference(self, result: Result, run: Run) -> bool:
        reference = _reference(result)
        ours = Model(self._search.model.leeway)
        return not reference or not ours.difference(Run(run.scenario, Answer(read_output("", reference))))

    def _told(self, clues: Clues, faults_left: int) -> Fault:
        wording, model, lab = clues.wording(), clues.taken_from(self._search.model), self._lab
        lab.runs_left += self._more_runs
        runs = max(1, self._more_runs, lab.runs_left // faults_left)
        run = example_of(clues, model, lab, self._read_with, runs) if lab.engine else clues.run
        lesson = lesson_of(run, clues.model if run is clues.run else model, wording.rule, bool(lab.engine))
        settings = self._read_with.leeway.to_json()
        settings |= {} if self._input_folder == "input" else {"inputFolder": self._input_folder}
        text = "".join(f"{key} = {one_line(value)}\n" for key, value in settings.items())
        lesson, answer = lesson._replace(input_folder=self._input_folder, settings=text), clues.run.answer
        cause = answer.cause if answer.entries is None and clues.hypotheses == [] else "mismatch"
        command, rule = clues.command or None, wording.rule or None
        return Fault(cause, command, rule, answer.signature, wording.text, not clues.confirmed, lesson)


def diagnosed(
    cases: Sequence[Case],
    check: Callable[[list[Case]], Generator[Result, None, None]],
    diagnosis: Diagnosis | None,
) -> Generator[Result, None, None]:
    """Each result as `check` gives it, and again once its faults are known. The last counts.

    Hidden tests start when all is said of the others, so that an engine cannot repeat one where it shows.
    """
    for hidden in (False, True):
        results: dict[Case, Result] = {}
        with closing(check([case for case in cases if worth_of(case).hidden == hidden])) as checked:
            for result in checked:
                is_held = result.actual is None or len(result.actual) <= _MOST_BYTES
                results[result.case] = result if is_held else result._replace(actual=None)
                yield result
        if diagnosis:
            explained = diagnosis.explain(list(results.values()))
            yield from (result for result in explained if result is not results[result.case])


def _can_be_followed(result: Result) -> bool:
    """A probe of a hang would cost the whole time limit, run after run."""
    if not result.has_game or result.agrees_with_us or result.fault is None:
        return False
    return result.cause in ("crash", "mismatch")


def _right_alone(result: Result, game: AnyScenario) -> Result:
    """For a file whose failing game the engine gets right by itself."""
    if not result.game or result.fault is None or result.fault.command in game.rules.tester().carried_queries:
        return result
    rule, text = carrying_over(game)
    return result._replace(
        faults=(Fault("mismatch", "startGame", rule or None, text=text),), blamed_step=None
    )


def _size(result: Result) -> int:
    paths = filter(os.path.exists, (result.case.input, result.case.reference))
    return max(sum(map(os.path.getsize, paths)), len(result.actual or b""))


def _reference(result: Result) -> bytes:
    return read_bytes(result.case.reference) if os.path.exists(result.case.reference) else b""
