"""A page of rules from what any game declares: its commands and its refusals."""

from inspect import cleandoc

from gamebatch.documents.markdown import code, table, text
from gamebatch.kit.actions import Move, Query
from gamebatch.kit.rules import AnyRules


def declared_rules(game: AnyRules) -> str:
    name = text(game.name)
    parts = [
        f"# The rules of {name}",
        f"{name} has no written rules to print. This is what its code declares.",
    ]
    for title, kind in (("Moves", Move), ("Queries", Query)):
        rows = [
            [
                text(cls.rule),
                code(command),
                ", ".join(code(argument.key) for argument in cls.arguments.values()),
                text(" ".join(cleandoc(cls.__doc__ or "").split())),
            ]
            for command, cls in game.commands.items()
            if issubclass(cls, kind)
        ]
        if rows:
            parts += [f"## {title}", table(("rule", "command", "arguments", "what it does"), rows)]
    if refusals := [[text(rule), code(refusal.message)] for rule, refusal in game.refusals.items()]:
        parts += ["## Refusals", table(("rule", "error"), refusals)]
    if cases := [[text(rule), text(case)] for rule, case in game.open_rules.items()]:
        parts += ["## Open rules", table(("rule", "the case that it decides"), cases)]
    return "\n\n".join(parts) + "\n"
