"""A scenario that is being written. It is played as far as it can be, so that a broken step can be mended."""

from time import thread_time
from typing import Any, NamedTuple

from gamebatch.documents.document import decode
from gamebatch.documents.editing import with_scenario
from gamebatch.documents.report import Report
from gamebatch.documents.text import Json, fold, show
from gamebatch.kit import LiveGame, Move, Options, Refusal, State
from gamebatch.kit.actions import Action, Entry, take_step
from gamebatch.kit.game import AnyGame
from gamebatch.replay.deserializer import read_scenario
from gamebatch.replay.loading import with_settings
from gamebatch.replay.scripted import Scripted
from gamebatch.replay.settings import Settings
from gamebatch.replay.verdicts import failures, mended
from gamebatch.tools.server.messages import RefusedError


class Desk(NamedTuple):
    """How one request's scenario is read."""

    # Where it lies, or would: the relative paths in it start from there.
    path: str
    options: Options
    settings: Settings
    # The one game that can be recorded, and the --rules that gave it.
    game: AnyGame
    rules: str | None
    # In `thread_time`, so that a busy machine refuses nothing more.
    deadline: float

    def check_time(self) -> None:
        if thread_time() > self.deadline:
            raise RefusedError(413, "This scenario takes too long to play here.")


class Played(NamedTuple):
    """What came of one command. It has no action if it could not be played."""

    action: Action[Any] | None
    entry: Entry | None = None
    refusal: Refusal | None = None
    # How its expectation fails, or why it cannot be played.
    problems: tuple[str, ...] = ()
    # An expectation that fails, brought up to date.
    mended: Json = None


class Draft:
    def __init__(self, text: str, desk: Desk) -> None:
        """Raises ScenarioError if the text cannot be read."""
        document = decode(desk.path, text.encode())
        options = with_settings(desk.options, desk.settings, document)
        own_rules = document.value.get("rules") if type(document.value) is dict else None
        name = desk.game.name
        if fold(rules := str(own_rules or options.rules or name)) not in (
            fold(name),
            fold(desk.rules or name),
        ):
            raise RefusedError(
                400, f"Only {name} can be recorded, and this scenario's rules are {show(rules)}."
            )
        self.text = text
        self.desk = desk
        self.scenario = read_scenario(document, options, desk.game)
        if not self.scenario.games:
            raise document.error(("games",), "there is no game to record in")
        self.value: Json = document.value
        self.app = self.scenario.rules.web_app()
        self.author = self.app.author()
        self.games: list[list[Played]] = []
        self._carries: list[Json] = [None]
        for index in range(len(self.scenario.games)):
            self._play_game(index)

    def written(self, game: int) -> list[Json]:
        commands: list[Json] = self.value["games"][game]["actions"]
        return commands

    def edited_text(self) -> str:
        """The text, changed only where `value` has been."""
        return with_scenario(self.text, self.value)

    def playable(self, game: int) -> int:
        """How many of a game's commands can be played."""
        return sum(played.action is not None for played in self.games[game])

    def live(self, game: int, step: int) -> LiveGame[Any]:
        """The game after `step` of its commands."""
        live = self.app.follow(self.scenario.games[game].setup)
        if self._carries[game] is not None:
            self.scenario.rules.inherit(live.state, self._carries[game])
        for played in self.games[game][:step]:
            self.desk.check_time()
            if isinstance(played.action, Move):
                live.play(played.action)
        return live

    def _play_game(self, index: int) -> None:
        self.desk.check_time()
        setup, commands = self.scenario.games[index]
        state = self.scenario.rules.new_state(setup, self._carries[index])
        steps: list[Played] = []
        for command, written in zip(commands, self.written(index), strict=True):
            self.desk.check_time()
            is_stuck = steps and steps[-1].action is None
            steps.append(Played(None) if is_stuck else self._play(command, written, state, index))
        self.games.append(steps)
        self._carries.append(self.scenario.rules.carry(state))

    def _play(self, command: Action[Any], written: Json, state: State, game: int) -> Played:
        rules, action, expect = self.scenario.rules, command, {}
        if isinstance(command, Scripted):
            report = Report(self.scenario.document, find_duplicates=False)
            resolved = command.resolve(state, (), report)
            if resolved is None:
                return Played(None, problems=tuple(error.message for error in report.errors))
            action, expect = resolved, command.fields.get("expect", {})
        open_rule = rules.open_rule(action, state, game) if expect else None
        step = take_step(state, action, game)
        problems = tuple(cause for _, cause in failures(expect, step, rules, open_rule))
        new = mended(written["expect"], expect, step, rules, open_rule) if problems else None
        return Played(action, step.entry, step.refusal, problems, new)
