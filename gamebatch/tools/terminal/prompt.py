"""The prompt of `play`: what a typed line does, and what is said in reply."""

import os
from collections.abc import Sequence
from random import Random
from typing import Any

from gamebatch.documents.errors import ScenarioError, file_error
from gamebatch.documents.exact_json import dumps, loads
from gamebatch.documents.text import printable
from gamebatch.kit import Action, Move, Presenter, Query, Step
from gamebatch.kit.parts import MissingPartError
from gamebatch.kit.positions import players_on_turn
from gamebatch.kit.presenting import drawing
from gamebatch.kit.state import may_know
from gamebatch.system.files import check_target
from gamebatch.tools.arena.seats import Seat
from gamebatch.tools.golden.suite import with_prefix
from gamebatch.tools.terminal.explain import outcome_lines
from gamebatch.tools.terminal.rivals import Rivals
from gamebatch.tools.terminal.screen import Console, SharedScreen
from gamebatch.tools.terminal.session import Session
from gamebatch.tools.terminal.typed import TYPED, typed_command

# Longer numbers are not taken for a move's.
_MOST_DIGITS = 9


class Prompt:
    def __init__(self, session: Session, folder: str, console: Console) -> None:
        self.session = session
        # The suite that `save` writes into.
        self.folder = folder
        self.console = console
        self.presenter = session.presenter
        # With neither, the person plays every side and sees everything.
        self.rivals: Rivals | None = None
        self.screen: SharedScreen | None = None

    @property
    def viewer(self) -> int | None:
        return self.rivals.person if self.rivals else self.screen.player if self.screen else None

    @property
    def moves_with_rivals(self) -> bool:
        """Whether the person and a bot must now answer at once."""
        players = players_on_turn(self.session.state)
        return self.viewer in players and len(players) > 1

    def run(self) -> None:
        self.let_rivals_play()
        self.show()
        while (line := self.console.ask("> ")) is not None and line.lower() not in ("quit", "q", "exit"):
            try:
                self.obey(line)
            except ScenarioError as error:
                self.console.warn(error)

    def help(self) -> None:
        if self.rivals and self.moves_with_rivals:
            answer = self.session.contest.random_choice(self.session.state, self.rivals.person, Random(0))
            example = printable(dumps(answer.to_json()).decode())
            self.console.say(f"The players move at once. Type your part's number or its JSON: {example}")
        else:
            examples = printable(", ".join(self.presenter.examples()))
            self.console.say(f"Type a move's number or a command: {examples}, or JSON.")
        self.console.say("Also: undo, show, save NAME, help, quit.")
        if type(self.presenter).play_help is not Presenter.play_help:
            self.console.say("help NAME says what the card or piece of that name does.")

    def help_on(self, name: str) -> None:
        lines = list(self.presenter.play_help(name)) if name else []
        for line in lines:
            self.console.say(printable(line))
        if not lines:
            self.help()

    def obey(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        match word.lower():
            case "help" | "?":
                self.help_on(rest.strip().strip('"'))
            case "show" | "":
                self.show()
            case "undo" | "u":
                undone = self.undo()
                self.console.say(
                    f"took back {self.text_of(undone)}" if undone else "there is nothing to undo"
                )
                self.show()
            case "save":
                self.save(rest.strip())
            case _:
                self.play(self.read(line))

    def undo(self) -> Action[Any] | None:
        if (
            self.screen
            and self.session.history
            and players_on_turn(self.session.history[-1].before) != [self.viewer]
        ):
            raise file_error(TYPED, "on a shared screen, only the player who made a move can take it back")
        undone = self.session.undo()
        # A bot must forget the events that were taken back.
        for seat in self.rivals.seats if self.rivals and undone else ():
            if seat.wants_events:
                seat.start()
                seat.tell(self.session.events(), self.presenter)
        return undone

    def text_of(self, action: Action[Any]) -> str:
        return printable(self.presenter.command_text(action))

    def moves(self) -> Sequence[Move[Any]] | None:
        """What the person may play, or None if there is too much to list."""
        state = self.session.state
        if self.rivals and self.moves_with_rivals:
            return self.session.contest.choices(state, self.rivals.person)
        try:
            return self.session.scenario.rules.legal_moves(state)
        except MissingPartError:
            return None

    def show(self) -> None:
        if self.screen and not self.screen.hand_over():
            return
        state, say = self.session.state, self.console.say
        say("\n".join(["", *drawing(self.presenter, state, self.viewer), ""]))
        if notes := list(self.presenter.play_notes(state, self.viewer)):
            say("\n".join([*map(printable, notes), ""]))
        moves = self.moves()
        if moves is None:
            say("there are too many moves to list; type one")
        for number, move in enumerate(moves or ()):
            say(f"{number:3}  {printable(self.presenter.move_label(move, state))}")

    def read(self, line: str) -> Action[Any]:
        state = self.session.state
        if self.moves_with_rivals and (answer := self.read_answer(line)):
            return answer
        if line.isdecimal() and len(line) <= _MOST_DIGITS:
            moves = self.moves()
            if moves is None:
                raise file_error(TYPED, f"{line} is no legal move, and there are too many to number")
            if int(line) >= len(moves):
                raise file_error(TYPED, f"no move has the number {int(line)}; `show` lists them")
            return moves[int(line)]
        action, warnings = typed_command(line, self.session.scenario.rules, state)
        if isinstance(action, Query) and not may_know(self.viewer, action.seen_by(state)):
            raise file_error(
                TYPED, "that is hidden in a game against a bot" if self.rivals else "that is hidden from you"
            )
        if isinstance(action, Move) and self.moves_with_rivals:
            raise file_error(
                TYPED, "the players move at once, so give your own part: its number, or its JSON"
            )
        for warning in warnings:
            self.console.warn(warning)
        return action

    def read_answer(self, line: str) -> Move[Any] | None:
        """The person's part of a move that several players make at once, if the line is one."""
        assert self.rivals
        try:
            written = loads(line.encode(errors="replace"))
        except ValueError:
            written = line
        listed = self.moves()
        if listed is None:
            return self.session.contest.read_answer(self.session.state, self.rivals.person, written)
        return next((move for move in listed if written in (move.echo, self.text_of(move))), None)

    def play(self, action: Action[Any]) -> None:
        if isinstance(action, Move) and self.rivals and self.moves_with_rivals:
            self.play_with_rivals({self.rivals.person: action})
        elif self.tell(action, by_hand=True).refusal or not isinstance(action, Move):
            return
        self.let_rivals_play()
        self.show()

    def tell(self, action: Action[Any], by_hand: bool) -> Step[Any]:
        self.presenter.observe(self.session.state)
        step = self.session.play(action, by_hand)
        for seat in self.rivals.seats if self.rivals else ():
            seat.tell(step.events, self.presenter)
        for line in outcome_lines(step, self.presenter, self.viewer):
            self.console.say(f"  {line}")
        return step

    def let_rivals_play(self) -> None:
        """Play until it is the person's turn."""
        self.end_match_on_forfeit()
        while self.rivals and (players := players_on_turn(self.session.state)) and self.viewer not in players:
            self.play_with_rivals({})

    def play_with_rivals(self, persons_answer: dict[int, Move[Any]]) -> None:
        """Ask each bot that is to move, and play what all the answers come to."""
        assert self.rivals
        state, answers = self.session.state, dict(persons_answer)
        for seat in self.rivals.seats:
            if seat.player in state.players_to_move() and (answer := self.ask_bot(seat)):
                answers[seat.player] = answer
        self.end_match_on_forfeit()
        if self.rivals is None:
            return
        move = self.session.contest.combine(state, dict(sorted(answers.items())))
        # A joint move is not shown, since it holds the others' answers.
        if len(answers) == 1:
            (player,) = answers
            self.presenter.observe(state)
            text = self.presenter.private_text(move, self.rivals.person) or self.text_of(move)
            self.console.say(f"{self.rivals.name(player)} plays {printable(text)}")
        if self.tell(move, by_hand=bool(persons_answer)).refusal and not persons_answer:
            raise file_error("--rules", "the game refused a move that it had offered to a bot")

    def ask_bot(self, seat: Seat) -> Move[Any] | None:
        assert self.rivals
        earlier_faults = len(seat.faults)
        answer = seat.move(self.session.state)
        if answer and len(seat.faults) > earlier_faults:
            name, fault = self.rivals.name(seat.player), seat.faults[-1]
            self.console.warn(f"{name}'s answer was {fault.cause}: {fault.detail}")
        return answer

    def end_match_on_forfeit(self) -> None:
        seats = self.rivals.seats if self.rivals else []
        seat = next((seat for seat in seats if seat.has_forfeited), None)
        if self.rivals is None or seat is None:
            return
        name, fault = self.rivals.name(seat.player), seat.faults[-1]
        sides = "both" if len(seats) == 1 else "all"
        self.console.say(f"{name} forfeits ({fault.cause}: {fault.detail}); {sides} sides are yours now")
        for line in fault.last_words:
            self.console.warn(f"    {line}")
        self.rivals = None

    def save(self, name: str) -> None:
        name = name.strip('"').removesuffix(".json")
        if not name or name.startswith(".") or set(name) & set("/\\:\0"):
            raise file_error(
                "save", "give a plain name; it is saved as input/NAME.json, with its reference in ref/"
            )
        paths = [
            os.path.join(self.folder, *parts)
            for parts in (("input", f"{name}.json"), ("ref", with_prefix(name, "ref_")))
        ]
        for path in paths:
            check_target(path)
        existing = printable(" and ".join(filter(os.path.lexists, paths)))
        if existing and (self.console.ask(f"Replace {existing}? [y/N] ") or "").lower() not in ("y", "yes"):
            self.console.say("not saved")
            return
        self.session.save(*paths)
        self.console.say(printable(f"saved {' and '.join(map(os.path.normpath, paths))}"))
