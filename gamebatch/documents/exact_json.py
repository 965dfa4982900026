"""orjson, with integers that are exact past 64 bits."""

import re
from collections.abc import Callable
from typing import Any

import orjson

MAX_DIGITS = 4300
_DIGITS_AS_ZEROS = bytes(48 if 48 <= byte <= 57 else 32 for byte in range(256))
_MAY_PASS_64_BITS = b"0" * 19
_PAST_ANY_FLOAT = rb"(?<![\d.eE+])(?<![eE]-)\d{300,%d}+(?![\d.eE])" % MAX_DIGITS


def loads(content: bytes) -> Any:
    """Raises orjson.JSONDecodeError."""
    if _MAY_PASS_64_BITS not in content.translate(_DIGITS_AS_ZEROS):
        return orjson.loads(content)
    import json

    # orjson would round such an integer to a float, but it alone decides what is valid.
    orjson.loads(with_short_integers(content))
    try:
        return json.loads(content)
    except RecursionError:
        raise orjson.JSONDecodeError("the nesting is too deep", "", 0) from None


def with_short_integers(content: bytes) -> bytes:
    """Text of the same length, in which orjson finds a fault only where `loads` does."""
    return re.sub(_PAST_ANY_FLOAT, lambda digits: digits[0][:10].ljust(len(digits[0])), content)


def dumps(value: object, option: int = 0, default: Callable[[Any], Any] | None = None) -> bytes:
    """Raises TypeError."""
    try:
        return orjson.dumps(value, default, option)
    except TypeError as error:
        if "64-bit" not in str(error):
            raise
    try:
        return orjson.dumps(_spelt(value), default and (lambda item: _spelt(default(item))), option)
    except (RecursionError, ValueError) as error:
        raise TypeError(str(error)) from None


def _spelt(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _spelt(item) for key, item in value.items()}
    if isinstance(value, list) or type(value) is tuple:
        return [_spelt(item) for item in value]
    return orjson.Fragment(str(value)) if type(value) is int and value.bit_length() > 63 else value
