"""JSON in and out, with integers that are exact past 64 bits. jiter reads it, and orjson writes it."""

from collections.abc import Callable
from typing import Any

import jiter
import orjson

# jiter and Python both refuse a longer integer.
MAX_DIGITS = 4300


def loads(content: bytes, refuse_duplicate_keys: bool = False) -> Any:
    """Raises ValueError."""
    return jiter.from_json(content, allow_inf_nan=False, catch_duplicate_keys=refuse_duplicate_keys)


def dumps(value: object, option: int = 0, default: Callable[[Any], Any] | None = None) -> bytes:
    """Raises TypeError."""
    try:
        return orjson.dumps(value, default, option)
    except TypeError as error:
        if "64-bit" not in str(error):
            raise
    try:
        return orjson.dumps(
            _with_long_integers(value), default and (lambda item: _with_long_integers(default(item))), option
        )
    except (RecursionError, ValueError) as error:
        raise TypeError(str(error)) from None


def _with_long_integers(value: Any) -> Any:
    """A copy in which the integers that orjson refuses are already written out."""
    if isinstance(value, dict):
        return {key: _with_long_integers(item) for key, item in value.items()}
    if isinstance(value, list) or type(value) is tuple:
        return [_with_long_integers(item) for item in value]
    return orjson.Fragment(str(value)) if type(value) is int and value.bit_length() > 63 else value
