"""Any JSON as a row of named numbers. The columns are learnt from examples."""

from collections.abc import Collection, Iterator

from gamebatch.documents.text import Json

# Text with more values than this is free text, and gets no columns.
_MOST_WORDS = 60


class Schema:
    """All that has been seen at one place of the examples. The items of a list share one."""

    def __init__(self) -> None:
        self._has_numbers = False
        self._words: set[str] = set()
        self._members: dict[str, Schema] = {}
        self._items: Schema | None = None
        self._lengths: set[int] = set()

    def learn(self, value: Json) -> None:
        if isinstance(value, str):
            self._words.add(value)
        elif isinstance(value, dict):
            for key, member in value.items():
                self._members.setdefault(key, Schema()).learn(member)
        elif isinstance(value, list):
            self._items = self._items or Schema()
            self._lengths.add(len(value))
            for item in value:
                self._items.learn(item)
        elif value is not None:
            self._has_numbers = True

    def columns(self, cards: Collection[str], path: str = "") -> Iterator[str]:
        if self._has_numbers:
            yield path
        yield from (f"{path}={word}" for word in self._known_words(cards))
        for key, member in sorted(self._members.items()):
            yield from member.columns(cards, _member(path, key))
        if items := self._items:
            yield f"{path} length"
            names = items._members.get("name", items)
            yield from (f"{path} has {word}" for word in names._known_words(cards))
            # A list that grows may grow longer than any example.
            longest = max(self._lengths)
            for index in range(longest + longest // 2 if len(self._lengths) > 1 else longest):
                yield from items.columns(cards, f"{path}[{index}]")

    def _known_words(self, cards: Collection[str]) -> list[str]:
        if not self._words.isdisjoint(cards):
            return sorted(self._words.union(cards))
        return sorted(self._words) if len(self._words) <= _MOST_WORDS else []


def features(value: Json, path: str = "") -> Iterator[tuple[str, float]]:
    """Each column that the value adds to, and how much."""
    if isinstance(value, str):
        yield f"{path}={value}", 1
    elif isinstance(value, dict):
        for key, member in value.items():
            yield from features(member, _member(path, key))
    elif isinstance(value, list):
        yield f"{path} length", len(value)
        for index, item in enumerate(value):
            if isinstance(name := item.get("name") if isinstance(item, dict) else item, str):
                yield f"{path} has {name}", 1
            yield from features(item, f"{path}[{index}]")
    elif value is not None:
        yield path, value


def _member(path: str, key: str) -> str:
    return f"{path}.{key}" if path else key
