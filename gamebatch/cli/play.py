import os
from contextlib import closing
from random import Random
from typing import Any

import click

from gamebatch.cli.arena_options import limit_options
from gamebatch.cli.console import ask, say, warn
from gamebatch.cli.options import reading_options
from gamebatch.cli.running import load_and_warn
from gamebatch.documents.document import from_value
from gamebatch.documents.errors import ScenarioError, file_error
from gamebatch.documents.text import printable
from gamebatch.games.gwentstone.core.commands.base import Action, Move, legal_moves
from gamebatch.games.gwentstone.presenting.board import draw_board
from gamebatch.games.gwentstone.presenting.secrets import who_may_ask, who_sees
from gamebatch.games.gwentstone.presenting.sentences import Narrator, command_text, move_label
from gamebatch.kit import Options, Step
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loading import read_settled
from gamebatch.replay.rules import find_game
from gamebatch.system.files import check_target
from gamebatch.tools.arena.entrants import entrants
from gamebatch.tools.arena.external import Limits
from gamebatch.tools.arena.seats import Seat
from gamebatch.tools.golden.suite import with_prefix
from gamebatch.tools.terminal.explain import outcome_lines
from gamebatch.tools.terminal.session import Session
from gamebatch.tools.terminal.typed import typed_command

_HELP = """Type a move's number or a command: placeCard 0, cardUsesAttack 2 0 1 0, getPlayerMana 1, or JSON.
Also: undo, show, save NAME, help, quit."""


@click.command()
@click.argument("file", required=False)
@click.option(
    "--against", metavar="BOT", help="Let a bot play the other side. With no FILE, a new game is dealt."
)
@click.option(
    "--seat", type=click.IntRange(1, 2), help="Your side against the bot. Default: the one to move."
)
@click.option("--seed", type=int, metavar="S", help="Decides a new deal, and the bot's own chance.")
@click.option(
    "--game", type=click.IntRange(0), metavar="N", help="The game to go on with. Default: the last."
)
@click.option("--out", "folder", default=".", metavar="DIR", help="The suite that `save` writes into.")
@limit_options
@reading_options
def command(
    file: str | None,
    against: str | None,
    seat: int | None,
    seed: int | None,
    game: int | None,
    folder: str,
    limits: Limits,
    options: Options,
) -> None:
    """Play in the terminal, alone or against a bot.

    A FILE's game goes on from the end of its script.
    """
    if file is None and against is None:
        raise click.UsageError("give a FILE, or --against BOT for a new game")
    if file == "-":
        raise click.UsageError("play reads your moves from standard input, so it needs a file")
    rng = Random(seed)
    scenario = _new_game(rng, options) if file is None else load_and_warn(file, options)
    session = Session(scenario, max(len(scenario.games) - 1, 0) if game is None else game, options)
    for failure in scenario.failures:
        warn(failure)
    say(_HELP)
    if against is None:
        _Prompt(session, folder, None).run()
        return
    contest = scenario.rules.contest()
    with closing(entrants([against], contest)[0].create(contest, limits)) as bot:
        rival = Seat(contest, bot, 3 - (seat or session.state.current_player), rng.getrandbits(31))
        _Prompt(session, folder, rival).run()


def _new_game(rng: Random, options: Options) -> AnyScenario:
    contest = find_game(options.rules).contest().with_options(options)
    return read_settled(from_value("<new game>", contest.deal(rng).scenario([])), contest.options)


class _Prompt:
    def __init__(self, session: Session, folder: str, rival: Seat | None) -> None:
        self.rival = rival
        self.session = session
        self.folder = folder
        self.narrator = Narrator()

    @property
    def viewer(self) -> int | None:
        """Against a bot, its hand and draws are not shown."""
        return 3 - self.rival.player if self.rival else None

    def run(self) -> None:
        self.let_rival_play()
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
        allowed = who_may_ask(action.to_json(), self.session.state)
        if self.viewer and allowed is not None and self.viewer not in allowed:
            raise file_error("<typed>", "that is hidden in a game against a bot")
        for warning in warnings:
            warn(warning)
        return action

    def play(self, action: Action) -> None:
        if self.tell(action, by_hand=True).refusal is None and isinstance(action, Move):
            self.let_rival_play()
            self.show()

    def tell(self, action: Action, by_hand: bool) -> Step[Any]:
        self.narrator.learn(self.session.state)
        step = self.session.play(action, by_hand)
        seen = [
            event
            for event in step.events
            if self.viewer is None or self.viewer in (who_sees(event) or (1, 2))
        ]
        for line in outcome_lines(step._replace(events=seen), self.narrator):
            say(f"  {line}")
        return step

    def let_rival_play(self) -> None:
        rival = self.rival
        while rival and not rival.has_forfeited and not (state := self.session.state).is_over:
            if state.current_player != rival.player:
                return
            faults = len(rival.faults)
            move = rival.move(state)
            if move and rival.faults[faults:]:
                warn(f"the bot's answer was {rival.faults[-1].cause}: {rival.faults[-1].detail}")
            if move:
                say(f"the bot plays {command_text(move)}")
                self.tell(move, by_hand=False)
        if rival and rival.has_forfeited:
            fault = rival.faults[-1]
            say(f"the bot forfeits ({fault.cause}: {fault.detail}); both sides are yours now")
            for line in fault.last_words:
                warn(f"    {line}")
            self.rival = None

    def show(self) -> None:
        state = self.session.state
        say("\n".join(["", *draw_board(state, self.viewer), ""]))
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
        for path in paths:
            check_target(path)
        existing = printable(" and ".join(filter(os.path.lexists, paths)))
        if existing and (ask(f"Replace {existing}? [y/N] ") or "").lower() not in ("y", "yes"):
            say("not saved")
            return
        self.session.save(*paths)
        say(printable(f"saved {' and '.join(map(os.path.normpath, paths))}"))
