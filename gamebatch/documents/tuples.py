"""`typing.NamedTuple`, but quick to define, for the modules that every run imports.

The standard one compiles a constructor for each class, which came to a fifth of all that a small run adds
to Python's own start. Here all classes share one. Type checkers and mypyc see the standard one.
"""

import sys
from collections import _tuplegetter  # type: ignore[attr-defined]
from collections.abc import Iterable
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Any, ClassVar, Self

__all__ = ["NamedTuple"]

# As in the standard one.
_UnknownFieldError = TypeError if sys.version_info >= (3, 13) else ValueError


class _Fields(tuple[Any, ...]):
    __slots__ = ()
    if TYPE_CHECKING:
        _fields: ClassVar[tuple[str, ...]]
        _field_types: ClassVar[dict[str, Any]]
        _field_defaults: ClassVar[dict[str, Any]]

    def __new__(cls, /, *values: Any, **named: Any) -> Self:
        for field in cls._fields[len(values) :]:
            if field in named:
                values += (named.pop(field),)
            elif field in cls._field_defaults:
                values += (cls._field_defaults[field],)
            else:
                raise TypeError(f"{cls.__name__}() is missing the argument {field!r}")
        if named or len(values) > len(cls._fields):
            raise TypeError(f"{cls.__name__}() takes these arguments, once each: {', '.join(cls._fields)}")
        return tuple.__new__(cls, values)

    @classmethod
    def _make(cls, values: Iterable[Any]) -> Self:
        made = tuple.__new__(cls, values)
        if len(made) != len(cls._fields):
            raise TypeError(f"{cls.__name__} has {len(cls._fields)} fields, not {len(made)}")
        return made

    def _replace(self, /, **changes: Any) -> Self:
        changed = tuple.__new__(type(self), map(changes.pop, self._fields, self))
        if changes:
            raise _UnknownFieldError(f"{type(self).__name__} has no field {next(iter(changes))!r}")
        return changed

    __replace__ = _replace

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        fields = (f"{field}={value!r}" for field, value in self._asdict().items())
        return f"{type(self).__name__}({', '.join(fields)})"


class _LazySignature:
    """What `help` and `inspect` show for a class."""

    def __get__(self, instance: object, cls: type[_Fields]) -> Signature | None:
        if cls.__new__ is not _Fields.__new__:
            return None
        defaults = dict.fromkeys(cls._fields, Parameter.empty) | cls._field_defaults
        kind, types = Parameter.POSITIONAL_OR_KEYWORD, cls._field_types
        return Signature(
            [Parameter(key, kind, default=defaults[key], annotation=types[key]) for key in types]
        )


class _Definer(type):
    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        if not bases:
            return super().__new__(cls, name, bases, body)
        made: Any = type(name, (_Fields, *bases[1:]), body | {"__slots__": ()})
        made._field_types = made.__annotations__
        made._fields = fields = tuple(made._field_types)
        made.__match_args__ = fields  # type: ignore[misc]
        made._field_defaults = {field: body[field] for field in fields if field in body}
        made.__signature__ = _LazySignature()
        for index, field in enumerate(fields):
            setattr(made, field, _tuplegetter(index, None))
        return made


if TYPE_CHECKING:
    from typing import NamedTuple
else:

    class NamedTuple(metaclass=_Definer):
        pass
