"""The cases that the course leaves open. Other engines crash on them, or disagree."""

from typing import NamedTuple

from gamebatch.documents.document import Document
from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.report import MAX_WARNINGS
from gamebatch.documents.text import plural
from gamebatch.games.gwentstone.core.commands.base import Action, Move
from gamebatch.games.gwentstone.core.commands.moves import UseEnvironmentCard, UseHeroAbility
from gamebatch.games.gwentstone.core.commands.queries import (
    GetCardAtPosition,
    GetPlayerHero,
    GetTotalGamesPlayed,
)
from gamebatch.games.gwentstone.core.opening import Scenario, step_path
from gamebatch.games.gwentstone.core.rules import MIRROR_ROW_FULL, REFUSALS, ROW_SIZE, ROWS
from gamebatch.games.gwentstone.core.state import State
from gamebatch.replay.replay import trace

# The open rules that refuse nothing, with the case that each decides.
OPEN_CASES = {
    "3.4": "the health of a fallen hero",
    "4.14": "an ability aimed at an empty row",
    "6.7": "a position beyond the table",
    "6.9": "the count of games while one is unfinished",
}


class OpenStep(NamedTuple):
    game: int
    number: int
    rule: str


def aims_at_empty_row(action: Action, state: State) -> bool:
    return isinstance(action, UseHeroAbility | UseEnvironmentCard) and not state.rows[action.row]


def open_rule(action: Action, state: State, earlier_games: int) -> str | None:
    """The open rule that this command would touch now, if any."""
    if isinstance(action, Move):
        refusal = action.refusal(state)
        if refusal and refusal.rule.startswith("5.0.") and refusal.rule in REFUSALS:
            return refusal.rule
        if aims_at_empty_row(action, state) and refusal in (None, MIRROR_ROW_FULL):
            return "4.14"
    elif isinstance(action, GetPlayerHero) and state.players[action.player - 1].hero.health <= 0:
        return "3.4"
    elif isinstance(action, GetCardAtPosition) and (action.x >= ROWS or action.y >= ROW_SIZE):
        return "6.7"
    elif isinstance(action, GetTotalGamesPlayed) and sum(state.wins()) != earlier_games + 1:
        return "6.9"
    return None


def open_rule_warnings(scenario: Scenario) -> list[Diagnostic]:
    """Advice for each command that an open rule decides, beyond the warnings that reading has given."""
    found = []
    for step in trace(scenario):
        number = step.number + 1
        actions = scenario.games[step.game].actions
        # The state is live, so each command is looked at just before it is played.
        rule = open_rule(actions[number], step.state, step.game) if number < len(actions) else None
        if rule is None:
            continue
        expect = scenario.document.value["games"][step.game]["actions"][number].get("expect") or {}
        was_warned_of = expect and rule in REFUSALS
        if not was_warned_of and expect.get("rule") is None:
            found.append(OpenStep(step.game, number, rule))
    return advice_on(found, scenario.document)


def advice_on(steps: list[OpenStep], document: Document) -> list[Diagnostic]:
    advice = []
    for game, number, rule in steps[:MAX_WARNINGS]:
        case = OPEN_CASES.get(rule) or REFUSALS[rule].message.rstrip(".")
        message = (
            f"open rule {rule} decides this ({case}), and other engines may differ; "
            f'if that is meant, say so with "expect": {{"rule": "{rule}"}}'
        )
        advice.append(document.diagnostic(step_path(game, number), message, "warning"))
    if unshown := len(steps) - len(advice):
        message = f"and {plural(unshown, 'more command')} that an open rule decides"
        advice.append(Diagnostic(document.name, message, severity="note"))
    return [diagnostic._replace(is_advice=True) for diagnostic in advice]
