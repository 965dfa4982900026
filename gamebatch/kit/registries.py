"""Registries: the classes of a game by the names that its scenarios use."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any, TypeVar

from gamebatch.documents.text import fold
from gamebatch.kit.actions import Action, Move, Query
from gamebatch.kit.state import Refusal

T = TypeVar("T")
# A module, or what `globals()` gives.
Namespace = ModuleType | Mapping[str, object]


def registry(base: type[T], attribute: str, *namespaces: Namespace) -> dict[str, type[T]]:
    """The subclasses of `base` in these modules, in order, by the name that each gives as `attribute`."""
    found: dict[str, type[T]] = {}
    classes = [cls for cls in _members(namespaces) if isinstance(cls, type) and issubclass(cls, base)]
    for cls in dict.fromkeys(classes):
        name = vars(cls).get(attribute)
        if not name:
            # A class that nothing inherits from would never be used.
            if cls not in (base, Move, Query) and not cls.__subclasses__():
                raise TypeError(f'give {cls.__name__} its name, as in: {attribute} = "{cls.__name__}"')
        elif twin := next((other for known, other in found.items() if fold(known) == fold(name)), None):
            raise TypeError(f"{twin.__name__} and {cls.__name__} are both named {name!r}")
        else:
            found[name] = cls
    return found


def commands_in(*namespaces: Namespace) -> dict[str, type[Action[Any]]]:
    """Each Move and Query in these modules. Their order is that of legal moves."""
    return registry(Action, "command", *namespaces)


def refusals_in(*namespaces: Namespace) -> dict[str, Refusal]:
    """Each Refusal in these modules, by its rule's number."""
    found: dict[str, Refusal] = {}
    for refusal in _members(namespaces):
        if isinstance(refusal, Refusal) and found.setdefault(refusal.rule, refusal) != refusal:
            raise TypeError(f"two refusals have the number {refusal.rule}")
    return found


def _members(namespaces: tuple[Namespace, ...]) -> list[object]:
    tables = (vars(space) if isinstance(space, ModuleType) else space for space in namespaces)
    return [member for table in tables for member in table.values()]
