"""Rounding the fractions in a JSON value, half up and in decimal, for --decimals."""

import re
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from gamebatch.documents.long_lists import LongList, is_list
from gamebatch.documents.text import Json

_FRACTION = re.compile(
    r"""
    (?<![\w.]) (?<![0-9][0-9]:)  # not the end of a word, a version, a date or a time
    (?P<sign>-?) (?P<size> (?P<whole>[0-9]++) \.[0-9]++ (?:[eE][+-]?[0-9]{1,3}(?![0-9]))?+ )
    (?!\.[0-9])  # nor the start of a version or a date
    """,
    re.VERBOSE,
)
_EXACT = Context(prec=MAX_PREC, rounding=ROUND_HALF_UP)
_JSON_INTEGERS = range(-(2**63), 2**64)
_BLOCK_ITEMS = 64


def rounded(value: Json, decimals: int | None) -> Json:
    """A copy in which numbers that round alike are written alike. With None it is the value itself."""
    if decimals is None:
        return value
    if type(value) is float:
        # repr gives the digits that were written: 2.675, where the float is a little less.
        number = _round(repr(value), decimals)
        return int(number) if number == int(number) and int(number) in _JSON_INTEGERS else float(number)
    if type(value) is str:
        return _FRACTION.sub(lambda match: _rounded_text(match, decimals), value)
    if type(value) is dict:
        return {key: rounded(item, decimals) for key, item in value.items()}
    if isinstance(value, LongList):
        return _rounded_lazily(value, decimals)
    return [rounded(item, decimals) for item in value] if is_list(value) else value


def _round(number: str, decimals: int) -> Decimal:
    return Decimal(number).quantize(Decimal(1).scaleb(-decimals), context=_EXACT)


def _rounded_text(match: re.Match[str], decimals: int) -> str:
    size = _round(match["size"], decimals)
    whole, _, fraction = f"{size:f}".partition(".")
    if match["whole"].startswith("0"):
        # The zero in "1,034.5" counts.
        whole = whole.zfill(len(match["whole"]))
    sign = match["sign"] if size else ""
    return f"{sign}{whole}.{fraction.rstrip('0')}".removesuffix(".")


def _rounded_lazily(items: LongList, decimals: int) -> LongList:
    starts = range(0, len(items), _BLOCK_ITEMS)

    @lru_cache(maxsize=2)
    def block(number: int) -> list[Json]:
        return [rounded(item, decimals) for item in items[starts[number] : starts[number] + _BLOCK_ITEMS]]

    return LongList((min(_BLOCK_ITEMS, len(items) - start) for start in starts), block)
