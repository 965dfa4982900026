"""Judging a step against its `expect`."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from gamebatch.documents.lookalikes import show_pair, show_plainly
from gamebatch.documents.shapes import whole_number
from gamebatch.documents.text import Json, JsonPath, fold, plural, suggestion
from gamebatch.kit.actions import Step
from gamebatch.kit.game import AnyGame

_MOST_DIFFERENCES = 3
_WIDTH = 120
Failure = tuple[JsonPath, str]


def failures(
    expect: dict[str, Any], step: Step[Any], game: AnyGame, open_rule: str | None
) -> Iterator[Failure]:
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
    ended = step.state.outcome()
    winner = None if ended is None else ended.winner or "draw"
    if expect.get("winner", winner) != winner:
        yield ("winner",), f"expected {_ending(expect['winner'])}, but found {_ending(winner)}"
    if "output" in expect:
        if step.entry is None or "output" not in step.entry:
            yield ("output",), f"expected an output, but a move has none; {outcome}"
        else:
            differences = _differences(expect["output"], step.entry["output"], ("output",), game.sparse_keys)
            yield from islice(differences, _MOST_DIFFERENCES)


def _ending(winner: int | str | None) -> str:
    if winner is None:
        return "the game still going"
    return "a draw" if winner == "draw" else f"a win for player {winner}"


def _differences(wanted: Json, found: Json, path: JsonPath, sparse_keys: Sequence[str]) -> Iterator[Failure]:
    if type(wanted) is dict and type(found) is dict:
        for key, value in wanted.items():
            if key in sparse_keys and "name" in found and (value is None or type(value) is dict):
                # The output leaves out what is 0.
                held = found.get(key, {})
                if value:
                    yield from _differences(
                        value, dict.fromkeys(value.keys() - {"comment"}, 0) | held, (*path, key), sparse_keys
                    )
                elif held:
                    yield (*path, key), f"expected no {key}, got {show_plainly(held, _WIDTH)}"
            elif key in found:
                yield from _differences(value, found[key], (*path, key), sparse_keys)
            elif key != "comment":
                yield (
                    (*path, key),
                    f"the output has no {show_plainly(key, _WIDTH)} here{suggestion(key, found)}",
                )
    elif type(wanted) is list and isinstance(found, list | tuple):
        items = [(index, *_repeated(item)) for index, item in enumerate(wanted)]
        size = sum(count for _, _, count in items)
        if size != len(found):
            yield (
                path,
                f"expected {plural(size, 'item')}, got {len(found)}: {show_plainly(_names(found), _WIDTH)}",
            )
        else:
            spelt_out = ((index, item) for index, item, count in items for _ in range(count))
            for (index, item), actual in zip(spelt_out, found, strict=True):
                yield from _differences(item, actual, (*path, index), sparse_keys)
    elif not _same(wanted, found, is_name=path[-1] == "name"):
        left, right = show_pair(wanted, _names(found), _WIDTH)
        yield path, f"expected {left}, got {right}"


def _repeated(item: Json) -> tuple[Json, int]:
    """A card without its "count", and how many it stands for."""
    count = whole_number(item.get("count")) if type(item) is dict and "name" in item else None
    if count is None or count < 1:
        return item, 1
    return {key: value for key, value in item.items() if key != "count"}, count


def _same(wanted: Json, found: Json, is_name: bool) -> bool:
    if type(found) is int:
        return whole_number(wanted) == found
    if type(wanted) is str and type(found) is dict:
        return fold(wanted) == fold(str(found.get("name")))
    if type(wanted) is str and type(found) is str and is_name:
        return fold(wanted) == fold(found)
    if type(found) is float:
        return type(wanted) in (int, float) and bool(wanted == found)
    return type(wanted) is type(found) and bool(wanted == found)


def _names(value: Json) -> Json:
    if isinstance(value, list | tuple):
        return list(map(_names, value))
    return value.get("name", value) if type(value) is dict else value
