"""Judging a step against its `expect`, and bringing one that fails up to date."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from gamebatch.documents.document import copy_json
from gamebatch.documents.lookalikes import show_pair
from gamebatch.documents.records import Fields
from gamebatch.documents.text import Json, JsonPath, joined
from gamebatch.kit.actions import Step, as_json
from gamebatch.kit.game import AnyGame
from gamebatch.kit.state import Outcome, may_know
from gamebatch.replay.patterns import Matcher

_MOST_DIFFERENCES = 3
_WIDTH = 120
# With these keys, a step's events must be collected. No other engine can show what they are about.
INNER_KEYS = frozenset(("events", "sees"))
Failure = tuple[JsonPath, str]


def failures(expect: Fields, step: Step[Any], game: AnyGame, open_rule: str | None) -> Iterator[Failure]:
    """Each way in which the step falls short, with its path inside `expect`."""
    refusal = step.refusal
    outcome = f"it was refused by rule {refusal.rule}: {refusal.message}" if refusal else "it was carried out"
    if expect.get("ok", not refusal) != (not refusal):
        yield ("ok",), f"expected {'success' if expect['ok'] else 'a refusal'}, but {outcome}"
    if "rule" in expect and expect["rule"] not in (refusal and refusal.rule, open_rule):
        wanted = (
            "the open case of"
            if expect["rule"] in game.open_rules.keys() - game.refusals.keys()
            else "a refusal by"
        )
        yield ("rule",), f"expected {wanted} rule {expect['rule']}, but {outcome}"
    if "error" in expect and expect["error"] != (refusal and refusal.message):
        wanted, _ = show_pair(expect["error"], refusal.message if refusal else "", _WIDTH)
        yield ("error",), f"expected the error {wanted}, but {outcome}"
    if expect.get("winner", winner := written_winner(step.state.outcome())) != winner:
        yield ("winner",), f"expected {_ending(expect['winner'])}, but found {_ending(winner)}"
    if "output" in expect and "output" not in (step.entry or {}):
        yield ("output",), f"expected an output, but a move has none; {outcome}"
    for player in expect.get("sees", ()):
        if int(player) not in step.state.player_numbers():
            yield ("sees", player), f"this game has no player {player}"
    for path, matcher, pattern, found in _patterns(expect, step, game):
        yield from (each[:2] for each in islice(matcher.failures(pattern, found, path), _MOST_DIFFERENCES))


def written_winner(outcome: Outcome | None) -> Json:
    """An outcome as an expectation's "winner" gives it."""
    return None if outcome is None else outcome.winner or list(outcome.shared_by) or "draw"


def _ending(winner: Json) -> str:
    if type(winner) is list:
        return f"a win for players {joined(winner)}"
    if winner is None:
        return "the game still going"
    return "a draw" if winner == "draw" else f"a win for player {winner}"


def _patterns(
    expect: Fields, step: Step[Any], game: AnyGame
) -> Iterator[tuple[JsonPath, Matcher, Json, Json]]:
    """Each pattern by its path, with the value that it is about."""
    cards, events = Matcher(game.sparse_keys), Matcher(name_key="event")
    if "output" in expect and step.entry and "output" in step.entry:
        yield ("output",), cards, expect["output"], step.entry["output"]
    if "events" in expect:
        yield ("events",), events, expect["events"], as_json(step.events, "announce")
    for player, sees in expect.get("sees", {}).items():
        if "events" in sees:
            seen_by = game.presenter().event_seen_by
            known = [event for event in step.events if may_know(int(player), seen_by(event))]
            yield ("sees", player, "events"), events, sees["events"], as_json(known, "announce")
        if "view" in sees and int(player) in step.state.player_numbers():
            view = as_json(game.view(step.state, int(player)), "view")
            yield ("sees", player, "view"), cards, sees["view"], view


def mended(written: Json, expect: Fields, step: Step[Any], game: AnyGame, open_rule: str | None) -> Json:
    """The `written` expectation, which was read as `expect`, with what came of the step where it fails."""
    new, refusal = copy_json(written), step.refusal
    failing = {path[0] for path, _ in failures(expect, step, game, open_rule)}
    now = {
        "ok": not refusal,
        "rule": refusal.rule if refusal else open_rule,
        "error": refusal and refusal.message,
        "winner": written_winner(step.state.outcome()),
    }
    new |= {key: now[key] for key in now if key in failing}
    if refusal and "ok" in failing and not expect.keys() & {"rule", "error"}:
        # Success was one outcome, and a bare refusal would be any of many.
        new["rule"] = refusal.rule
    if gone := [key for key in ("rule", "error") if key in failing and now[key] is None]:
        new = {("ok" if key in gone else key): (True if key in gone else value) for key, value in new.items()}
    for (*way, last), matcher, pattern, found in _patterns(expect, step, game):
        holder = new
        for key in way:
            holder = holder[key]
        holder[last] = matcher.mended(pattern, found)
    return copy_json(new)
