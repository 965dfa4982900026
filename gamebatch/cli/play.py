from contextlib import ExitStack
from random import Random, SystemRandom

import click

from gamebatch.cli.arena_options import limit_options
from gamebatch.cli.console import ask, clear, say, warn
from gamebatch.cli.options import reading_options
from gamebatch.cli.running import load_and_warn
from gamebatch.kit import Options
from gamebatch.replay.loading import with_settings
from gamebatch.replay.settings import settings_for
from gamebatch.tools.arena.external import Limits
from gamebatch.tools.terminal.prompt import Prompt
from gamebatch.tools.terminal.rivals import seat_rivals
from gamebatch.tools.terminal.screen import Console, SharedScreen
from gamebatch.tools.terminal.session import Session, new_game


@click.command()
@click.argument("file", required=False)
@click.option(
    "--against", metavar="BOT", help="Let a bot play the other side. With no FILE, a new game is dealt."
)
@click.option(
    "--shared",
    is_flag=True,
    help="Take turns at this screen, which hides each player's view from the others.",
)
@click.option(
    "--seat", type=click.IntRange(1), metavar="N", help="Your side against the bot. Default: the one to move."
)
@click.option(
    "--players", type=click.IntRange(1), metavar="N", help="Players in a new game. Default: the fewest."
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
    shared: bool,
    seat: int | None,
    players: int | None,
    seed: int | None,
    game: int | None,
    folder: str,
    limits: Limits,
    options: Options,
) -> None:
    """Play in the terminal, alone, against a bot, or with others at one screen.

    A FILE's game goes on from the end of its script.
    """
    if file is None and against is None and not shared:
        raise click.UsageError("give a FILE, or --against BOT or --shared for a new game")
    if shared and against is not None:
        raise click.UsageError(
            "--shared is for people only; `gamebatch serve` seats people and bots together"
        )
    if file == "-":
        raise click.UsageError("play reads your moves from standard input, so it needs a file")
    if file is not None and players is not None:
        raise click.UsageError("--players is for a new game; a FILE has its own players")
    rng = SystemRandom() if seed is None else Random(seed)
    scenario = new_game(rng, options, players) if file is None else load_and_warn(file, options)
    if file is not None:
        options = with_settings(options, settings_for(file), scenario.document)
    session = Session(scenario, max(len(scenario.games) - 1, 0) if game is None else game, options)
    for failure in scenario.failures:
        warn(failure)
    prompt = Prompt(session, folder, Console(ask, say, warn, clear))
    if shared:
        prompt.screen = SharedScreen(session, prompt.console)
    prompt.help()
    with ExitStack() as stack:
        if against is not None:
            prompt.rivals = stack.enter_context(seat_rivals(session, against, seat, rng, limits))
            for caveat in prompt.rivals.caveats:
                warn(f"note: {caveat}")
        prompt.run()
