import os

import click

from gamebatch.actions.base import Action, Move, legal_moves
from gamebatch.cli.console import ask, say, warn
from gamebatch.cli.options import load_and_warn, reading_options
from gamebatch.documents.errors import ScenarioError, file_error
from gamebatch.documents.files import refuse_to_overwrite
from gamebatch.documents.text import printable
from gamebatch.golden.suite import with_prefix
from gamebatch.narration.board import draw_board
from gamebatch.narration.explain import outcome_lines
from gamebatch.narration.sentences import Narrator, command_text, move_label
from gamebatch.scenario.model import Options
from gamebatch.terminal.session import Session
from gamebatch.terminal.typed import typed_command

_HELP = """Type a move's number or a command: placeCard 0, cardUsesAttack 2 0 1 0, getPlayerMana 1, or JSON.
Also: undo, show, save NAME, help, quit."""


@click.command()
@click.argument("file")
@click.option(
    "--game", type=click.IntRange(0), metavar="N", help="The game to go on with. Default: the last."
)
@click.option("--out", "folder", default=".", metavar="DIR", help="The suite that `save` writes into.")
@reading_options
def command(file: str, game: int | None, folder: str, options: Options) -> None:
    """Play on in the terminal from the end of a game's script."""
    if file == "-":
        raise click.UsageError("play reads your moves from standard input, so it needs a file")
    scenario = load_and_warn(file, options)
    session = Session(scenario, max(len(scenario.games) - 1, 0) if game is None else game, options)
    for failure in scenario.failures:
        warn(failure)
    say(_HELP)
    _Prompt(session, folder).run()


class _Prompt:
    def __init__(self, session: Session, folder: str) -> None:
        self.session = session
        self.folder = folder
        self.narrator = Narrator()

    def run(self) -> None:
        self.show()
        while (line := ask("> ")) is not None and line.lower() not in ("quit", "q", "exit"):
            try:
                self.obey(line)
            except ScenarioError as error:
                warn(error)

    def obey(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        match word.lower():
            case "help" | "?":
                say(_HELP)
            case "show" | "":
                self.show()
            case "undo" | "u":
                undone = self.session.undo()
                say(f"took back {command_text(undone)}" if undone else "there is nothing to undo")
                self.show()
            case "save":
                self.save(rest.strip())
            case _:
                self.play(self.read(line))

    def read(self, line: str) -> Action:
        if line.isdecimal() and len(line) < 10:
            moves = legal_moves(self.session.state)
            if int(line) >= len(moves):
                raise file_error("<typed>", f"no move has the number {int(line)}; `show` lists them")
            return moves[int(line)]
        action, warnings = typed_command(line, self.session.state)
        for warning in warnings:
            warn(warning)
        return action

    def play(self, action: Action) -> None:
        self.narrator.learn(self.session.state)
        step = self.session.play(action)
        for line in outcome_lines(step, self.narrator):
            say(f"  {line}")
        if isinstance(action, Move) and not step.refusal:
            self.show()

    def show(self) -> None:
        state = self.session.state
        say("\n".join(["", *draw_board(state), ""]))
        for number, move in enumerate(legal_moves(state)):
            say(f"{number:3}  {move_label(move, state)}")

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
        refuse_to_overwrite(paths, [self.session.scenario.document.name])
        existing = printable(" and ".join(filter(os.path.lexists, paths)))
        if existing and (ask(f"Replace {existing}? [y/N] ") or "").lower() not in ("y", "yes"):
            say("not saved")
            return
        self.session.save(*paths)
        say(printable(f"saved {' and '.join(map(os.path.normpath, paths))}"))
