"""A page of rules from what any game declares: its commands, its cards and its refusals."""

from collections.abc import Mapping, Sequence

from gamebatch.documents.markdown import code, table, text
from gamebatch.documents.text import Json, docstring
from gamebatch.kit.actions import Move, Query
from gamebatch.kit.rules import AnyRules


def declared_rules(game: AnyRules, cards: Sequence[Mapping[str, Json]]) -> str:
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
                text(docstring(cls)),
            ]
            for command, cls in game.commands.items()
            if issubclass(cls, kind)
        ]
        if rows:
            parts += [f"## {title}", table(("rule", "command", "arguments", "what it does"), rows)]
    if rows := [[text(card["name"]), text(card_facts(card)), text(card["text"])] for card in cards]:
        parts += ["## Cards", table(("card", "has", "text"), rows)]
    if refusals := [[text(rule), code(refusal.message)] for rule, refusal in game.refusals.items()]:
        parts += ["## Refusals", table(("rule", "error"), refusals)]
    if cases := [[text(rule), text(case)] for rule, case in game.open_rules.items()]:
        parts += ["## Open rules", table(("rule", "the case that it decides"), cases)]
    return "\n\n".join(parts) + "\n"


def card_facts(card: Mapping[str, Json]) -> str:
    """What a described card has beside its name and its text, as in "power 3, wild"."""
    facts = {key.replace("_", " "): fact for key, fact in card.items() if key not in ("name", "text")}
    return ", ".join(
        key if fact is True else f"{key} {fact}" for key, fact in facts.items() if fact is not False
    )
