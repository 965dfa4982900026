"""Matching a value against what an `expect` says of it, and bringing that up to date."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from gamebatch.documents.lookalikes import show_pair, show_plainly
from gamebatch.documents.pairing import best_pairing
from gamebatch.documents.shapes import whole_number
from gamebatch.documents.text import Json, JsonPath, fold, plural, suggestion

_WIDTH = 120
_NUMBER = {"type": ["number", "null"]}
# The schema of each form's operand.
FORMS: dict[str, Json] = {
    "$range": {"description": "A number from the first to the second. null is no limit.", "type": "array"}
    | {"items": _NUMBER, "minItems": 2, "maxItems": 2},
    "$anyOrder": {"description": "A list of just these items, in any order.", "type": "array"},
    "$contains": {"description": "A list with at least these items, in any order.", "type": "array"},
    "$length": {"description": "A list of this many items.", "type": ["integer", "object"]},
    "$not": {"description": "Anything that this does not match."},
}


class Failure(NamedTuple):
    path: JsonPath
    cause: str
    # True if the pattern cannot be about this value, as with a misspelt key. Then "$not" fails too.
    is_misfit: bool = False


class Matcher(NamedTuple):
    # The keys of a card that leave out whatever is 0.
    sparse_keys: Sequence[str] = ()
    # The key by which text can stand for an object.
    name_key: str = "name"

    def matches(self, wanted: Json, found: Json) -> bool:
        return not any(self.failures(wanted, found, ("",)))

    def failures(self, wanted: Json, found: Json, path: JsonPath) -> Iterator[Failure]:
        if _is_form(wanted, found):
            for form in filter(FORMS.__contains__, wanted):
                yield from self._of_form(form, wanted[form], found, (*path, form))
        elif type(wanted) is dict and type(found) is dict:
            yield from self._of_object(wanted, found, path)
        elif type(wanted) is list and _is_list(found):
            items = _spelt_out(wanted, len(found))
            if len(items) != len(found):
                yield self._wrong_size(sum(_repeated(item)[1] for item in wanted), found, path)
            else:
                for (index, item), actual in zip(items, found, strict=True):
                    yield from self.failures(item, actual, (*path, index))
        elif not self._same(wanted, found, is_name=path[-1] == "name"):
            left, right = show_pair(wanted, self.names(found), _WIDTH)
            odd = [key for key in wanted if key.startswith("$")] if type(wanted) is dict else []
            hint = "".join(suggestion(key, FORMS) for key in odd if key not in FORMS)
            yield Failure(path, f"expected {left}, got {right}{hint}", bool(odd))

    def _of_object(self, wanted: Json, found: Json, path: JsonPath) -> Iterator[Failure]:
        for key, value in wanted.items():
            if self._is_sparse(key, value, found):
                if value:
                    yield from self.failures(value, _with_zeros(value, found.get(key, {})), (*path, key))
                elif found.get(key):
                    yield Failure((*path, key), f"expected no {key}, got {show_plainly(found[key], _WIDTH)}")
            elif key in found:
                yield from self.failures(value, found[key], (*path, key))
            elif key != "comment":
                cause = (
                    f"the output has no {show_plainly(key, _WIDTH)} here{suggestion(key, [*found, *FORMS])}"
                )
                yield Failure((*path, key), cause, is_misfit=True)

    def _is_sparse(self, key: str, value: Json, found: Json) -> bool:
        return key in self.sparse_keys and "name" in found and (value is None or type(value) is dict)

    def _of_form(self, form: str, operand: Json, found: Json, path: JsonPath) -> Iterator[Failure]:
        shown = show_plainly(self.names(found), _WIDTH)
        if form == "$not":
            inner = list(self.failures(operand, found, path))
            yield from (failure for failure in inner if failure.is_misfit)
            if not inner:
                yield Failure(path, f"expected anything but {show_plainly(operand, _WIDTH)}, got {shown}")
        elif usage := _usage_unless_sound(form, operand):
            yield Failure(path, f'"{form}" takes {usage}', is_misfit=True)
        elif form == "$range":
            low, high = operand
            is_number = type(found) in (int, float)
            if not (is_number and (low is None or low <= found) and (high is None or found <= high)):
                limits = [
                    f"{word} {end}" for word, end in (("from", low), ("up to", high)) if end is not None
                ]
                yield Failure(path, f"expected a number {' '.join(limits)}, got {shown}", not is_number)
        elif not _is_list(found):
            yield Failure(path, f"expected a list, got {shown}", is_misfit=True)
        elif form == "$length":
            for failure in self.failures(operand, len(found), path):
                yield failure._replace(cause=f"{failure.cause} items: {shown}")
        elif form == "$anyOrder" and (size := sum(_repeated(item)[1] for item in operand)) != len(found):
            yield self._wrong_size(size, found, path)
        else:
            items = _spelt_out(operand, len(found))
            pairs = self._pairing(items, found)
            for index in dict.fromkeys(index for at, (index, _) in enumerate(items) if at not in pairs):
                lacking = show_plainly(operand[index], _WIDTH)
                slip = self._slip_in(operand[index], found)
                yield Failure((*path, index), f"no item is left for {lacking} in {shown}{slip}", bool(slip))

    def _slip_in(self, item: Json, found: Json) -> str:
        """Why the item could never be found, if that is plain. Events and cards differ in their keys."""
        if _is_form(item, None):
            return ""
        if found and all(map(_is_list, found)) and type(item) is not list:
            return "; its items are lists"
        keys = {key for each in found if type(each) is dict for key in each}
        unknown = item.keys() - keys - {"comment", "count", *self.sparse_keys} if type(item) is dict else ()
        return "".join(suggestion(key, sorted(keys)) for key in sorted(unknown))

    def _pairing(self, items: list[tuple[int, Json]], found: Json) -> dict[int, int]:
        return best_pairing(
            len(items), len(found), lambda one, other: self.matches(items[one][1], found[other])
        )

    def _wrong_size(self, size: int, found: Json, path: JsonPath) -> Failure:
        shown = show_plainly(self.names(found), _WIDTH)
        return Failure(path, f"expected {plural(size, 'item')}, got {len(found)}: {shown}")

    def _same(self, wanted: Json, found: Json, is_name: bool) -> bool:
        if type(found) is int:
            return whole_number(wanted) == found
        if type(wanted) is str and type(found) is dict:
            return fold(wanted) == fold(str(found.get(self.name_key)))
        if type(wanted) is str and type(found) is str and is_name:
            return fold(wanted) == fold(found)
        if type(found) is float:
            return type(wanted) in (int, float) and bool(wanted == found)
        return type(wanted) is type(found) and bool(wanted == found)

    def names(self, value: Json) -> Json:
        if _is_list(value):
            return list(map(self.names, value))
        return value.get(self.name_key, value) if type(value) is dict else value

    def mended(self, wanted: Json, found: Json) -> Json:
        """What matches `found`, in as little detail as `wanted`. Forms, and keys that it lacks, stay."""
        if self.matches(wanted, found) or _is_form(wanted, found):
            return wanted
        if type(wanted) is dict and type(found) is dict:
            return {key: self._mended_key(key, value, found) for key, value in wanted.items()}
        if type(wanted) is list and _is_list(found):
            return self._mended_list(wanted, found)
        return wanted if _has_form(wanted) else self.names(found)

    def _mended_key(self, key: str, value: Json, found: Json) -> Json:
        if self.matches({key: value}, found):
            return value
        if self._is_sparse(key, value, found):
            return self.mended(value, _with_zeros(value, found.get(key, {}))) if value else found[key]
        return self.mended(value, found[key]) if key in found else value

    def _mended_list(self, wanted: Json, found: Json) -> Json:
        items = _spelt_out(wanted, len(found))
        if len(items) == len(found):
            new = [
                (index, self.mended(item, actual)) for (index, item), actual in zip(items, found, strict=True)
            ]
        else:
            owners = {other: one for one, other in self._pairing(items, found).items()}
            kept = set(owners.values())
            if any(_has_form(item) for at, (_, item) in enumerate(items) if at not in kept):
                return wanted
            model = items[0][1] if items else None
            new = [
                items[owners[at]] if at in owners else (-1 - at, self._as_narrow_as(model, actual))
                for at, actual in enumerate(found)
            ]
        return [_with_count(wanted, *item, len(list(run))) for item, run in groupby(new)]

    def _as_narrow_as(self, model: Json, found: Json) -> Json:
        if type(model) is dict and type(found) is dict and (keys := [key for key in model if key in found]):
            return {key: self.names(found[key]) for key in keys}
        return self.names(found)


def _is_list(value: Json) -> bool:
    return isinstance(value, list | tuple)


def _is_form(wanted: Json, found: Json) -> bool:
    """An output's own key comes first, so a form cannot take the place of a plain object that matches."""
    keys = wanted.keys() - {"comment"} if type(wanted) is dict else set()
    return bool(keys) and keys <= FORMS.keys() and not (type(found) is dict and keys & found.keys())


def _has_form(wanted: Json) -> bool:
    inside = wanted.values() if type(wanted) is dict else wanted if type(wanted) is list else ()
    return _is_form(wanted, None) or any(map(_has_form, inside))


def _usage_unless_sound(form: str, operand: Json) -> str | None:
    usages: dict[str, tuple[str, Callable[[], bool]]] = {
        "$range": ("the least and the most, such as [1, 5] or [1, null]", lambda: _is_range(operand)),
        "$anyOrder": ("a list", lambda: type(operand) is list),
        "$contains": ("a list with an item in it", lambda: type(operand) is list and bool(operand)),
        "$length": ("a number or a range", lambda: whole_number(operand) is not None or _is_form(operand, 0)),
    }
    usage, is_sound = usages[form]
    return None if is_sound() else usage


def _is_range(operand: Json) -> bool:
    ends = [end for end in operand if end is not None] if type(operand) is list and len(operand) == 2 else []
    return bool(ends) and all(type(end) in (int, float) for end in ends) and bool(ends[0] <= ends[-1])


def _with_zeros(wanted: Json, held: Json) -> Json:
    """The output leaves out what is 0."""
    keys = wanted["$not"] if _is_form(wanted, held) and type(wanted.get("$not")) is dict else wanted
    return dict.fromkeys(keys.keys() - {"comment", *FORMS}, 0) | held


def _repeated(item: Json) -> tuple[Json, int]:
    """A card without its "count", and how many it stands for."""
    count = whole_number(item.get("count")) if type(item) is dict and "name" in item else None
    if count is None or count < 1:
        return item, 1
    return {key: value for key, value in item.items() if key != "count"}, count


def _spelt_out(wanted: Json, most: int) -> list[tuple[int, Json]]:
    """Each item with its index, as often as it counts. Past `most`, once more is enough to fail."""
    items = ((index, *_repeated(item)) for index, item in enumerate(wanted))
    return [(index, item) for index, item, count in items for _ in range(min(count, most + 1))]


def _with_count(wanted: Json, index: int, item: Json, count: int) -> Json:
    if index >= 0 and _repeated(wanted[index]) == (item, count):
        return wanted[index]
    return item | {"count": count} if count > 1 else item
