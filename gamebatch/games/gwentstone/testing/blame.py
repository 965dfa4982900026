"""Which command and rule lie behind a difference. A query only shows what an earlier move did."""

from collections import Counter
from collections.abc import Iterator, Sequence

from gamebatch.documents.long_lists import digest
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.actions import queries
from gamebatch.games.gwentstone.actions.base import Action, Move, Query
from gamebatch.games.gwentstone.engine.state import State, opponent_of
from gamebatch.games.gwentstone.testing.checks import FROZEN, MANA
from gamebatch.games.gwentstone.testing.verdicts import of_verdict
from gamebatch.kit import START, Blame, Step, Wording

COUNTS = ("getPlayerOneWins", "getPlayerTwoWins", "getTotalGamesPlayed")
# What each query shows. Any other shows the table.
_PARTS = {
    "getPlayerTurn": "whose turn it is",
    "getPlayerDeck": "a deck",
    "getCardsInHand": "a hand",
    "getEnvironmentCardsInHand": "a hand",
    "getPlayerHero": "a hero",
    "getPlayerMana": "the mana",
    "getFrozenCardsOnTable": "which minions are frozen",
}
# Nothing follows from a fault in these parts but wrong verdicts under these rules.
_SPOILS = {"the mana": tuple(MANA), "which minions are frozen": tuple(FROZEN), "a hero": ("3.4",)}
# The queries that show a part of what another shows.
_SHOWN_WHOLE_BY = {"getCardAtPosition": "getCardsOnTable", "getEnvironmentCardsInHand": "getCardsInHand"}
_EFFECTS = {
    "cardUsesAbility": "A minion's ability",
    "useHeroAbility": "A hero's ability",
    "useEnvironmentCard": "An environment card",
}
_DRAWING = Wording("3.1", "Cards are drawn wrongly")
_STARTS = {
    "whose turn it is": Wording("2.3", "The wrong player starts"),
    "a hero": Wording("2.3", "A hero starts wrongly"),
    "the table": Wording("2.1", "A game starts with the wrong table"),
}


def probes(state: State) -> Iterator[Action]:
    """Of several wrong answers the first is blamed, so those that all else follows from come first."""
    yield from (queries.GetPlayerTurn(), queries.GetCardsOnTable())
    for query in (queries.GetPlayerDeck, queries.GetCardsInHand, queries.GetPlayerHero):
        yield from (query(1), query(2))
    yield from (queries.GetFrozenCardsOnTable(), queries.GetPlayerMana(1), queries.GetPlayerMana(2))


def blame(steps: Sequence[Step[State]], other: Json) -> Blame:
    """`other` is what the other engine wrote at the last step, or None."""
    *earlier, last = steps
    if last.action is None:
        return _blamed(last, [Wording("2.1", "A game starts wrongly")])
    cause = next((step for step in reversed(earlier) if not isinstance(step.action, Query)), last)
    if isinstance(last.action, Move):
        return _blamed(*of_verdict(last, cause, other))
    since = [step.action for step in earlier if step.number > cause.number and step.action]
    if wordings := _of_the_query(last, since, other):
        return _blamed(last, wordings, spoils=())
    part = _PARTS.get(last.action.command, "the table")
    ours = (last.entry or {}).get("output")
    return _blamed(cause, _of_the_state(cause, part, ours, other["output"]), _SPOILS.get(part))


def _blamed(step: Step[State], wordings: list[Wording], spoils: tuple[str, ...] | None = None) -> Blame:
    command = step.action.command if step.action else "startGame"
    return Blame(command, wordings[0].rule, step.number, tuple(wordings), spoils)


def _of_the_query(step: Step[State], since: list[Action], other: Json) -> list[Wording]:
    """Words for a query that is itself at fault. `since` are those answered rightly since the last move."""
    assert isinstance(step.action, Query)
    assert step.entry
    query, ours = step.action, step.entry["output"]
    if type(other) is not dict or other.get("command") != query.command or "output" not in other:
        return [
            Wording(query.rule, f"{query.command} is not answered"),
            Wording("", "Queries are not answered"),
        ]
    wrong, theirs = Wording(query.rule, f"{query.command} gives the wrong answer"), other["output"]
    if query.command in COUNTS:
        return [wrong, Wording("6.8", "Games are counted wrongly")]
    if player := query.echo.get("playerIdx"):
        others = type(query)(opponent_of(player)).answer(step.state)
        # A number may be the other player's by chance.
        if type(theirs) is not int and theirs and digest(theirs) == digest(others):
            text = "answers for the wrong player"
            return [Wording(query.rule, f"{query.command} {text}"), Wording(query.rule, f"A query {text}")]
    is_reordered = type(theirs) is list and Counter(map(digest, theirs)) == Counter(
        map(digest, _listed(ours))
    )
    is_sound = [
        digest(ours) == digest(theirs),
        query in since,
        any(each.command == _SHOWN_WHOLE_BY.get(query.command) for each in since),
        isinstance(query, queries.GetFrozenCardsOnTable) and is_reordered,
        isinstance(query, queries.GetCardsOnTable) and len(_listed(theirs)) != len(ours),
        isinstance(query, queries.GetCardsOnTable) and digest(theirs) == digest(ours[::-1]),
    ]
    return [wrong] if any(is_sound) else []


def _of_the_state(cause: Step[State], part: str, ours: Json, theirs: Json) -> list[Wording]:
    move = cause.action
    if cause.number == START or move is None:
        return _of_the_start(cause.state, part, ours, theirs)
    if refusal := cause.refusal:
        return [
            Wording(refusal.rule, f"A refused {move.command} changes {part}, and must change nothing"),
            Wording(refusal.rule, f"A refused {move.command} changes the game, and must change nothing"),
            Wording(refusal.rule, "A refused move changes the game, and must change nothing"),
        ]
    if move.command == "endPlayerTurn":
        return [_of_a_new_turn(part)]
    if part == "the mana":
        return [Wording(move.rule, f"{who} takes the wrong mana") for who in (move.command, "A move")]
    if part in ("a hand", "a deck", "whose turn it is"):
        return [Wording(move.rule, f"{move.command} leaves {part} wrong")]
    if part == "the table" and (wordings := _of_the_rows(cause, ours, theirs)):
        return wordings
    general = Wording(move.rule, f"{_EFFECTS.get(move.command, move.command)} has the wrong effect")
    user = next((event["name"] for event in cause.events if event["event"] == "used"), None)
    if user is None:
        return [general]
    return [Wording(cause.state.ruleset.cards[user].ability.rule, f"{user} has the wrong effect"), general]


def _of_the_start(state: State, part: str, ours: Json, theirs: Json) -> list[Wording]:
    if part in ("a hand", "a deck"):
        mine, others = list(map(_identity, _listed(ours))), list(map(_identity, _listed(theirs)))
        is_drawing = len(mine) != len(others) or (len(mine) > 2 and mine[:-1] == others[1:])
        dealt = ({_identity(card.json) for card in (*side.hand, *side.deck)} for side in state.players)
        is_foreign = not any(cards.issuperset(mine + others) for cards in dealt)
        exact = (
            Wording("2.1", "A player gets the wrong deck")
            if is_foreign
            else Wording("2.2", "The shuffle is wrong")
        )
        return [
            _DRAWING if is_drawing and not is_foreign else exact,
            Wording("2.2", "The cards are dealt wrongly"),
        ]
    return [_STARTS.get(part) or _of_a_new_turn(part)]


def _of_a_new_turn(part: str) -> Wording:
    if part in ("a hand", "a deck"):
        return _DRAWING
    if part == "the mana":
        return Wording("3.1", "A round gives the wrong mana")
    if part == "which minions are frozen":
        return Wording("3.2", "The wrong minions thaw at the end of a turn")
    return Wording("3.2", f"endPlayerTurn leaves {part} wrong")


def _of_the_rows(cause: Step[State], ours: Json, theirs: Json) -> list[Wording]:
    """Words for a fault in how minions come and go, whichever move it was."""
    mine, others = list(_cards(ours)), list(_cards(theirs))
    if any(type(card.get("health")) is int and card["health"] <= 0 for card in others):
        return [Wording("1.3", "A minion with no health stays on the table")]
    kinds = {event["event"] for event in cause.events}
    names, other_names = list(map(_identity, mine)), list(map(_identity, others))
    if names == other_names or not kinds & {"died", "placed", "stolen"}:
        return []
    same_minions = Counter(names) == Counter(other_names)
    if "died" in kinds:
        # An ability that spares its victim, or takes more of them, is wrong in itself.
        takes_more = "used" in kinds and len(others) < len(mine)
        if set(other_names) <= set(names) and not takes_more:
            return [Wording("1.2", "A row closes up wrongly after a kill")]
    elif same_minions and list(map(len, map(_listed, _listed(ours)))) == list(
        map(len, map(_listed, _listed(theirs)))
    ):
        return [Wording("1.2", "A minion joins its row at the wrong place")]
    return []


def _listed(value: Json) -> Sequence[Json]:
    return value if isinstance(value, list | tuple) else ()


def _cards(output: Json) -> Iterator[dict[str, Json]]:
    if type(output) is dict:
        yield output
    for item in _listed(output):
        yield from _cards(item)


def _identity(card: Json) -> tuple[str, str]:
    """What tells a card from others, and no move changes."""
    return (str(card.get("name")), str(card.get("description"))) if type(card) is dict else ("", "")
