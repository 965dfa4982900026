"""Our quick named tuples do what the standard ones do, since the kit exports some of them."""

import copy
import inspect
import pickle
import typing
from typing import Generic, TypeVar

import pytest

from gamebatch.documents.tuples import NamedTuple

T = TypeVar("T")


class Ours(NamedTuple, Generic[T]):
    """A docstring."""

    name: str
    item: T
    count: int = 1

    def twice(self):
        return 2 * self.count


class Standard(typing.NamedTuple, Generic[T]):
    """A docstring."""

    name: str
    item: T
    count: int = 1

    def twice(self):
        return 2 * self.count


def matched(cls):
    match cls("a", 2):
        case cls(name, item, count=count):
            return name, item, count


def subclassed(cls):
    class Child(cls):
        def __new__(cls, name):
            return super().__new__(cls, name, None)

    return Child("a"), type(Child("a")._replace(count=2)).__name__, str(inspect.signature(Child))


SOUND = [
    lambda cls: cls("a", 2),
    lambda cls: cls("a", 2, 3).twice(),
    lambda cls: cls(count=5, item=[], name="a"),
    lambda cls: cls[int]("a", item=2).item,
    lambda cls: cls._make(iter("abc")).count,
    lambda cls: cls("a", 2)._replace(item=None, count=0),
    lambda cls: cls("a", 2)._asdict(),
    lambda cls: (cls._fields, cls._field_defaults, cls.__doc__, cls.__module__),
    lambda cls: repr(cls("a", [2])).removeprefix(cls.__name__),
    lambda cls: hash(cls("a", 2)),
    lambda cls: type(pickle.loads(pickle.dumps(cls("a", 2)))) is cls,
    lambda cls: copy.deepcopy(cls("a", [2], 3)),
    lambda cls: typing.get_type_hints(cls),
    inspect.signature,
    matched,
    subclassed,
]
UNSOUND = [
    lambda cls: cls("a"),
    lambda cls: cls("a", 2, 3, 4),
    lambda cls: cls("a", 2, name="b"),
    lambda cls: cls("a", 2, colour="red"),
    lambda cls: cls._make("ab"),
    lambda cls: cls("a", 2)._replace(colour="red"),
    lambda cls: setattr(cls("a", 2), "name", "b"),
    lambda cls: setattr(cls("a", 2), "colour", "red"),
]


@pytest.mark.parametrize("use", SOUND)
def test_a_use_gives_the_same(use):
    assert use(Ours) == use(Standard)


@pytest.mark.parametrize("use", UNSOUND)
def test_a_mistake_raises_the_same(use):
    with pytest.raises((TypeError, ValueError, AttributeError)) as standard:
        use(Standard)
    with pytest.raises(standard.type):
        use(Ours)
