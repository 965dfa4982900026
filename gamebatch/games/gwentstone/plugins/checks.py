"""Adding a plug-in's checks to a command that exists already."""

from functools import cache
from typing import Any

from gamebatch.documents.text import show, suggestion
from gamebatch.games.gwentstone.actions import COMMANDS, SPELL_COMMANDS, base
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.kit import Refusal


def add_check(check: Any, commands: dict[str, Any]) -> str | None:
    """Put a checked command in the place of the plain one. Returns what is wrong, if anything."""
    known = {**COMMANDS, **SPELL_COMMANDS, **commands}
    name = check.command
    if name not in known:
        return f"{check.__name__} checks an unknown command {show(name)}{suggestion(name, known)}"
    if not issubclass(known[name], base.Move) or name == "choose":
        return f"{check.__name__} cannot check {show(name)}: a query or a choice is never refused"
    keys = [argument.key for argument in known[name].arguments.values()]
    for attribute, argument in check.arguments.items():
        if argument.key not in keys:
            return f"{check.__name__}.{attribute}: {show(name)} has no argument {show(argument.key)}"
    # One plug-in serves games that lack the command too, as in another edition.
    if name in commands:
        commands[name] = _checked(commands[name], check)
    return None


@cache
def _checked(plain: Any, check: Any) -> Any:
    def checks(move: Any, state: State) -> list[Refusal]:
        # It runs only once the others have passed, so that it can rely on them.
        failed: list[Refusal] = plain.checks(move, state)
        if failed:
            return failed
        values = {argument.key: getattr(move, name) for name, argument in plain.arguments.items()}
        return list(check(*(values[argument.key] for argument in check.arguments.values())).checks(state))

    def reduce(move: Any) -> Any:
        return _rebuilt, (
            plain(*move.argument_values()),
            check.plugin.reference,
            check.plugin.checks.index(check),
        )

    members = {"checks": checks, "__reduce__": reduce, "__doc__": plain.__doc__}
    return type(plain.__name__, (plain,), members)


def _rebuilt(move: base.Action, reference: str, index: int) -> Any:
    from gamebatch.games.gwentstone.plugins.loading import load_plugin

    classes: tuple[Any, Any] = (type(move), load_plugin(reference).checks[index])
    return _checked(*classes)(*move.argument_values())
