"""Rounding the fractions in a JSON value, half up and in decimal, for --decimals."""

import re
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from gamebatch.documents.long_lists import LongList, is_list
from gamebatch.documents.text import Json

_AMOUNT = re.compile(r"(-?[0-9]{1,100}(?:\.[0-9]{1,100})?) ([A-Z]{3})")
_EXACT = Context(prec=MAX_PREC, rounding=ROUND_HALF_UP)
_BLOCK_ITEMS = 64


def rounded(value: Json, decimals: int | None) -> Json:
    """A copy in which numbers that round alike are written alike. With None it is the value itself."""
    if decimals is None:
        return value
    if type(value) is float:
        # repr gives the digits that were written: 2.675, where the float is a little less.
        return float(_round(repr(value), decimals)) or 0.0
    if type(value) is str and (amount := _AMOUNT.fullmatch(value)):
        return f"{_round(amount[1], decimals).normalize(_EXACT) or Decimal(0):f} {amount[2]}"
    if type(value) is dict:
        return {key: rounded(item, decimals) for key, item in value.items()}
    if isinstance(value, LongList):
        return _rounded_lazily(value, decimals)
    return [rounded(item, decimals) for item in value] if is_list(value) else value


def _round(number: str, decimals: int) -> Decimal:
    return Decimal(number).quantize(Decimal(1).scaleb(-decimals), context=_EXACT)


def _rounded_lazily(items: LongList, decimals: int) -> LongList:
    starts = range(0, len(items), _BLOCK_ITEMS)

    @lru_cache(maxsize=2)
    def block(number: int) -> list[Json]:
        return [rounded(item, decimals) for item in items[starts[number] : starts[number] + _BLOCK_ITEMS]]

    return LongList((min(_BLOCK_ITEMS, len(items) - start) for start in starts), block)
