"""What has happened in a game, as far as its cards can ask (rule 11.1). Both players may know all of it."""

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine.pieces import Card, CardType, Ledger, Past, Stats
from gamebatch.games.gwentstone.engine.state import State

SPANS = ("thisTurn", "thisGame")


class _Nameless(CardType):
    kind = ""

    def output(self, stats: Stats) -> dict[str, Json]:
        return {"kind": self.kind}


class _NamelessSecret(_Nameless):
    kind = "secret"


_NO_STATS = Stats(0, 0, 0, "", ())
# What stands for no card or a card that was drawn, and for a secret that was set. By their kinds.
NAMELESS = {cls.kind: Card("", cls("", _NO_STATS, {}), _NO_STATS) for cls in (_Nameless, _NamelessSecret)}


def remember(state: State, event: str, player: int, card: Card | None, amount: int) -> None:
    if card is None or event == "drawn":
        card = NAMELESS[""]
    elif event == "played" and card.type.kind == "secret":
        card = NAMELESS["secret"]
    # That amount is itself a count, which would make every entry a new one.
    size = 0 if event == "emptyDraw" else amount
    for ledger in ((event, whose, span) for whose in (player, 0) for span in SPANS):
        if ledger in state.ruleset.ledgers:
            enter(state, ledger, card, size, 1)


def enter(state: State, ledger: Ledger, card: Card, amount: int, times: int) -> None:
    entries = dict(state.history.get(ledger, {}))
    key = (card.type.name, card.type.kind, card.stats, amount)
    earlier = entries.pop(key, None)
    entries[key] = Past(card, amount, times + (earlier.times if earlier else 0))
    state.history = {**state.history, ledger: entries}


def recalled(state: State, ledger: Ledger) -> list[Past]:
    return list(state.history.get(ledger, {}).values())


def forget_the_turn(state: State) -> None:
    state.history = {ledger: entries for ledger, entries in state.history.items() if ledger[2] != "thisTurn"}
