"""Telling a fault in how an entry is written from a fault in what it says."""

import re

from gamebatch.documents.text import Json

_NUMERAL = re.compile(r"-?\d+(\.\d+)?")


def has_wrong_form(ours: Json, theirs: Json) -> bool:
    """Whether `theirs` is our entry with a key renamed, missing or extra, or a value of another type."""
    if type(ours) is not dict or type(theirs) is not dict:
        return ours is not None and theirs is not None and type(ours) is not type(theirs)
    for one, other in ((ours, theirs), (theirs, ours)):
        # To refuse a query or to answer it is a matter of the rules, unless both say the same.
        if "output" in one.keys() - other.keys() and "error" in other.keys() - one.keys():
            return bool(one["output"] == other["error"])
    return _objects_differ(ours, theirs, has_fixed_keys=True)


def _objects_differ(ours: dict[str, Json], theirs: dict[str, Json], has_fixed_keys: bool) -> bool:
    shared = ours.keys() & theirs.keys()
    if any(ours[key] != theirs[key] for key in shared & {"command", "name"} if type(theirs[key]) is str):
        return False
    missing, extra = ours.keys() - shared, theirs.keys() - shared
    if set(map(_spelling, missing)) & set(map(_spelling, extra)):
        return True
    # With neither a key nor a value in common, they are two different things.
    if not shared and not any(value in theirs.values() for value in ours.values()):
        return False
    # A card's table of counters is left out while it is empty.
    odd = [key for key in missing | extra if key == "output" or type((ours | theirs)[key]) is not dict]
    if has_fixed_keys and (odd or (missing and extra) or ("command" in shared and (missing or extra))):
        return True
    return any(_values_differ(ours[key], theirs[key], has_fixed_keys and key != "output") for key in shared)


def _values_differ(ours: Json, theirs: Json, has_fixed_type: bool) -> bool:
    """A query's answer may take several forms, such as a card or a message. A card's field has one."""
    # A game may keep a list as a tuple, which is written the same.
    if type(ours) is tuple:
        ours = list(ours)
    if type(ours) is dict and type(theirs) is dict:
        is_position = ours.keys() == {"x", "y"}
        return _objects_differ(ours, theirs, has_fixed_keys="name" in ours or is_position)
    if type(ours) is list and type(theirs) is list:
        return any(_values_differ(*pair, has_fixed_type) for pair in zip(ours, theirs, strict=False))
    if type(ours) is type(theirs) or (type(ours) is float and type(theirs) is int):
        return False
    if {type(ours), type(theirs)} == {int, float}:
        return bool(ours == theirs)
    if has_fixed_type or type(ours) is list:
        return True
    if type(theirs) is str:
        is_numeral = type(ours) in (int, float) and _NUMERAL.fullmatch(theirs) is not None
        return is_numeral or (type(ours) is bool and theirs.lower() in ("true", "false"))
    return ours is not None and theirs is not None and (type(ours) is not str or ours == str(theirs))


def _spelling(key: str) -> str:
    return re.sub(r"[\s_-]", "", key).casefold()
