"""What a shrunk scenario shows, in words."""

from collections.abc import Iterator

from gamebatch.documents.text import plural, printable
from gamebatch.games.gwentstone.core.rules import REFUSALS
from gamebatch.games.gwentstone.presenting.sentences import command_text
from gamebatch.games.gwentstone.testing.checks import MOVE_RULES
from gamebatch.tools.conformance.shrinker import Failing, Shrinker
from gamebatch.tools.golden.results import Result

_MOST_LISTED = 40


def size_text(best: Failing) -> str:
    cards = {card.id for plan in best.plans for deck in plan.decks for card in deck}
    return ", ".join(
        map(plural, (best.size.games, best.size.commands, len(cards)), ("game", "command", "card"))
    )


def findings(shrinker: Shrinker) -> Iterator[str]:
    best = shrinker.best
    runs = plural(shrinker.runs, "run")
    yield f"wrote {printable(shrinker.name)}: {size_text(best)}, after {runs} of the engine"
    for game, plan in enumerate(best.plans if best.size.commands <= _MOST_LISTED else ()):
        for step, intent in enumerate(plan.intents):
            yield f"  {f'{game}.' * (len(best.plans) > 1)}{step}: {command_text(intent.action)}"
    if best.result.cause == "mismatch":
        yield from _difference(
            'gamebatch says what is "expected", and the engine what it "got":', best.result
        )
    else:
        yield "gamebatch plays it through, but:"
        yield from (f"  {line}" for line in best.result.details)
        if shrinker.earlier_difference:
            yield from _difference(
                "asked just before that, the engine's state already differs:", shrinker.earlier_difference
            )
        elif intents := best.plans[-1].intents:
            last = intents[-1]
            rule = next(iter(last.failing), MOVE_RULES.get(last.action.command)) or getattr(
                last.action, "rule", ""
            )
            yield f"the last command, {last.action.command}, is decided by rule {rule}"
        else:
            yield "it fails with no commands at all: check the --engine command, then its dealing (rule 2.1)"
    if len(best.plans) > 1 and shrinker.is_done:
        yield "it takes more than one game to show, and only the wins may carry over (rule 2.1)"


def _difference(heading: str, result: Result) -> Iterator[str]:
    yield heading
    yield from (f"  {line}" for line in result.details)
    if (fault := result.fault) and fault.rule:
        message = f": {REFUSALS[fault.rule].message}" if fault.rule in REFUSALS else ""
        yield f"decided by rule {fault.rule}, at {fault.command}{message}"
