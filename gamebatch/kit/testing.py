"""How other engines of the game are tested: goals, blame and cuts."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import islice, product, takewhile
from typing import Any, Generic, NamedTuple

from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.text import Json
from gamebatch.kit.actions import Action, Move, Query, S, Step
from gamebatch.kit.cuts import Trial, drop_items, size_in_commands
from gamebatch.kit.director import Director, choose_ending, players_for
from gamebatch.kit.goals import Draft, Goal, Topic, general_goals, general_step_goals
from gamebatch.kit.rules import TEST_KEYS, Rules, Setup
from gamebatch.kit.sampling import draw_setup

# A query with more sets of arguments than this would swamp a probe.
_MOST_ARGUMENTS = 12


class Wording(NamedTuple):
    """A fault as a sentence with no full stop, and the rule that it breaks ("" if none is known)."""

    rule: str
    text: str


class Blame(NamedTuple):
    """The command behind a difference, the rule that decides it ("" if none is known), and its step."""

    command: str
    rule: str
    step: int
    # From the most exact to the most general. Differences are one fault if their last texts are equal,
    # and its heading is the first wording that they all share.
    wordings: tuple[Wording, ...] = ()
    # None if the rest of the game means nothing after this. Otherwise only the query that showed it is
    # spoiled, with the verdicts under these rules, and the search for faults goes on.
    spoils: tuple[str, ...] | None = None


class Hypothesis(NamedTuple):
    """A small change to the rules, which another engine may have made."""

    # Data that `Tester.granting` understands.
    change: Hashable
    # As those of a Blame.
    wordings: tuple[Wording, ...]


class Exported(NamedTuple):
    """A scenario as `export` writes it."""

    plain: dict[str, Json]
    # Warnings and notes on what differs from the scenario as it was written.
    remarks: tuple[Diagnostic, ...] = ()
    # Each expectation that it would fail, and each move whose acceptance changes. A suite leaves it out.
    faults: tuple[Diagnostic, ...] = ()


class Tester(Generic[S, Setup]):
    """What `generate`, `coverage`, `export`, `check --engine` and `shrink` ask of a game.

    The defaults suit any game with moves and an outcome. To refine them, return a subclass from
    `Game.tester`. Each `scenario` is a `Scenario`.
    """

    # What `shrink` advises when a fault needs no command to show, and when it needs several games.
    start_advice = "check the --engine command, then how it starts a game"
    carry_advice = "so look at what the engine keeps from one game to the next"
    # Queries whose answer depends on earlier games, such as the number of wins.
    carried_queries: tuple[str, ...] = ()

    def __init__(self, game: Rules[S, Setup]) -> None:
        self.game = game

    def edition(self) -> str | None:
        """The edition that is tested, if the game has several. Generated files are named after it."""
        return None

    def goals(self, open_rules: bool) -> list[Goal]:
        """What a suite should reach: each command, value, refusal, event and ending."""
        return general_goals(self.game, open_rules)

    def step_goals(self, step: Step[S]) -> Iterable[Goal]:
        """The goals that a step meets."""
        return general_step_goals(step)

    def setup_goals(self, setup: Setup, earlier: Sequence[Setup]) -> Iterable[Goal]:
        """The goals that a game meets by how it is set up, after these games of the same file."""
        return ()

    def draft(self, draft: Draft) -> dict[str, Json]:
        """A new scenario: random set-ups, and play that steers toward the goals that are wanted."""
        games, carry = [], None
        setups: list[Setup] = []
        for index in range(draft.games):
            ending = choose_ending(self.game, draft)
            written, setup = draw_setup(self.game, draft.rng, players_for(self.game, draft, ending))
            draft.wanted.subtract(self.setup_goals(setup, setups))
            setups.append(setup)
            state = self.game.new_state(setup, carry)
            actions = Director(self.game, self.step_goals, draft, state, index).script(ending)
            carry = self.game.carry(state)
            games.append({"startGame": written, "actions": [action.to_json() for action in actions]})
        return {"games": games}

    def topics(self, open_rules: bool) -> list[Topic]:
        """The topics of a graded suite, from the easiest. Without any, `generate --graded` is refused."""
        return []

    def draft_topic(self, topic: Topic, draft: Draft) -> dict[str, Json]:
        """A new scenario that uses only this topic and the earlier ones that it needs."""
        return self.draft(draft)

    def export(self, scenario: Any) -> dict[str, Json]:
        """The scenario as other engines read it: with its names settled, and no "expect"."""
        written = scenario.document.value
        games = [
            game | {"actions": [action.to_json() for action in script.actions]}
            for game, script in zip(written["games"], scenario.games, strict=True)
        ]
        return {key: value for key, value in written.items() if key not in TEST_KEYS} | {"games": games}

    def export_with_openings(self, scenario: Any) -> Exported:
        """As `export`, but moves may stand in for a position, so the output may differ."""
        return Exported(self.export(scenario), tuple(self.export_changes(scenario)))

    def packs(self) -> dict[str, str]:
        """The packs that plain files are played with and do not name: each one's file, by its --pack."""
        return {}

    def export_changes(self, scenario: Any) -> list[Diagnostic]:
        """A warning for each game that goes another way once it is exported."""
        return []

    def probes(self, state: S) -> Iterable[Action[S]]:
        """The queries that show another engine's state. The first that it gets wrong is given to `blame`."""
        for cls in self.game.commands.values():
            if issubclass(cls, Query):
                values = [argument.possible_values(state) or () for argument in cls.arguments.values()]
                chosen = list(islice(product(*values), _MOST_ARGUMENTS + 1))
                yield from (cls(*each) for each in chosen if len(chosen) <= _MOST_ARGUMENTS)

    def blame(self, scenario: Any, steps: Sequence[Step[S]], other: Json) -> Blame:
        """What lies behind a difference at the last of a game's `steps`, where the engine wrote `other`.

        `other` is None if it wrote nothing. A wrong answer is blamed on the last move since that query
        was last asked.
        """
        *earlier, last = steps
        if last.action is None:
            return _blamed(last, "", "A game starts wrongly")
        command, said = last.action.command, other if type(other) is dict else {}
        if isinstance(last.action, Query) and "output" in said:
            since = takewhile(lambda step: step.action != last.action, reversed(earlier))
            # A refused move is the less likely cause, and the start the least.
            for step in sorted(since, key=lambda step: (step.action is None, step.refusal is not None)):
                if step.action is None:
                    return _blamed(step, "", "A game starts wrongly")
                if isinstance(step.action, Move) and step.refusal:
                    return _blamed(
                        step, step.refusal.rule, f"A refused {step.action.command} changes the game"
                    )
                if isinstance(step.action, Move):
                    return _blamed(step, step.action.rule, f"The game is wrong after {step.action.command}")
        cited = (refusal for refusal in self.game.refusals.values() if refusal.message == said.get("error"))
        if refusal := last.refusal or next(cited, None):
            return _blamed(last, refusal.rule, f'The check for "{refusal.message}" is wrong')
        blame = _blamed(last, last.action.rule, f"{command} gives the wrong result")
        return blame._replace(spoils=() if isinstance(last.action, Query) else None)

    def hypotheses(self, scenario: Any, steps: Sequence[Step[S]], other: Json) -> Iterable[Hypothesis]:
        """The changes to the rules that might explain such a difference, the likeliest first."""
        return ()

    def granting(self, scenario: Any, changes: Sequence[Hashable]) -> Any:
        """The scenario as it is played under the changes of these hypotheses."""
        raise NotImplementedError

    def shrink(self, scenario: Any, trial: Trial) -> None:
        """Offer `trial` ever smaller scenarios. It ends this by an exception when its runs are used up."""
        best = self.export(scenario)
        trial.start(best, size_in_commands(best))

        def keeps(candidate: Json) -> bool:
            return trial.keeps(candidate, size_in_commands(candidate))

        if place := trial.place():
            # What follows the difference is seldom needed, nor are the queries before it.
            *before, last = best["games"][: place.game + 1]
            played = last["actions"][: place.step + 1]
            commands = self.game.commands
            moves = [action for action in played[:-1] if issubclass(commands[action["command"]], Move)]
            for actions in (moves + played[-1:], played):
                candidate = best | {"games": [*before, last | {"actions": actions}]}
                if keeps(candidate):
                    best = candidate
                    break
        drop_items(best, keeps)


def _blamed(step: Step[Any], rule: str, text: str) -> Blame:
    command = step.action.command if step.action else "startGame"
    return Blame(command, rule, step.number, (Wording(rule, text),))
