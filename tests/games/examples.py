"""The games that tests run the tools over."""

from tests.support import ROOT

HARBOUR, FLOES = (ROOT / "examples" / "games" / f"{name}.py" for name in ("harbour", "floes"))
BONFIRE = ROOT / "gamebatch" / "starter" / "new_game" / "game.py"
TIC_TAC_TOE, AUCTION, COUNTER = (
    ROOT / "tests" / "games" / f"{name}.py" for name in ("tic_tac_toe", "auction", "counter")
)


def edited(game, *changes):
    """A game's source, with each old text in turn replaced by a new one."""
    source = game.read_text("utf-8")
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return source
