"""Words for a move that another engine refuses or carries out wrongly."""

from gamebatch.documents.text import Json, show
from gamebatch.games.gwentstone.actions.base import Move
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.testing.checks import CHECKS, FROZEN, MANA, SPENT, TANK
from gamebatch.kit import Step, Wording

_HERO_SPENT = "5.5.2"
_ENDING = Wording("3.4", "The end of a game is wrong")
# Several moves make these checks, and one fault often lies behind them all.
_FAMILIES = (
    (TANK, "1.4", "Tanks do not guard as they should"),
    (FROZEN, "", "The check for a frozen minion is wrong"),
    (MANA, "", "The check for enough mana is wrong"),
    ({"5.2.1", "5.3.3", "5.3.4"}, "", "The check of whose minion a target is, is wrong"),
    ({"5.5.3", "5.5.4", "5.6.3"}, "", "The check of whose row a target is, is wrong"),
    ({"5.1.3", "5.6.4"}, "", "The check for a full row is wrong"),
)


def error_in(entry: Json) -> Json:
    return entry.get("error") if type(entry) is dict else None


def rules_with_message(step: Step[State], message: Json) -> list[str]:
    """The checks of a step's move that refuse with these words."""
    checks = CHECKS.get(step.action.command, ()) if step.action else ()
    return [rule for rule in checks if step.state.ruleset.refusals[rule].message == message]


def of_verdict(step: Step[State], before: Step[State], other: Json) -> tuple[Step[State], list[Wording]]:
    """The step that is to blame, and the words. `before` is the last move before this one, or the start."""
    move, ours, error = step.action, step.refusal, error_in(other)
    assert isinstance(move, Move)
    if ours is None and error is None:
        wrong = "does not end when a hero has no health" if other is None else "ends wrongly"
        return step, [Wording("3.4", f"A game {wrong}"), _ENDING]
    cited = next(iter(rules_with_message(step, error)), None)
    if error is not None and (cited is None or (ours and cited == ours.rule)):
        text = f"{move.command} is refused with the wrong entry"
        return step, [Wording(ours.rule if ours else move.rule, text)]
    order = step.state.ruleset.settings.check_order.get(move.command) or CHECKS.get(move.command, [])
    # The earlier of the two checks is the one that went wrong.
    rule = next((rule for rule in order if rule in (cited, ours and ours.rule)), ours.rule if ours else "")
    is_skipped = rule != cited
    if rule in (*SPENT, _HERO_SPENT) and before.action:
        return before, _of_acting(before, is_skipped, "hero" if rule == _HERO_SPENT else "minion")
    refusal = step.state.ruleset.refusals.get(rule, ours)
    assert refusal
    wordings = of_check(move.command, rule, refusal.message, is_skipped)
    if ours and cited:
        text = f"{move.command} gives {show(error, 200)}, where it should give {show(ours.message, 200)}"
        wordings[0] = Wording(rule, text)
    return step, wordings


def of_check(command: str, rule: str, message: str, is_skipped: bool) -> list[Wording]:
    how = "is not refused, where it should give" if is_skipped else "is wrongly refused with"
    exact = Wording(rule, f"{command} {how} {show(message, 200)}")
    if rule in (*SPENT, _HERO_SPENT):
        return [exact, _acts_wrongly("hero" if rule == _HERO_SPENT else "minion", is_skipped)]
    family = (Wording(own or rule, text) for rules, own, text in _FAMILIES if rule in rules)
    return [exact, next(family, Wording(rule, f"The check for {show(message, 200)} is wrong"))]


def _acts_wrongly(who: str, is_skipped: bool) -> Wording:
    text = f"A {who} can act twice in a turn" if is_skipped else f"A {who} cannot act, though it has not yet"
    return Wording("3.3", text)


def _of_acting(before: Step[State], is_skipped: bool, who: str) -> list[Wording]:
    """No query shows who has acted, so the move before is the one that left it wrong."""
    assert before.action
    command, general = before.action.command, _acts_wrongly(who, is_skipped)
    if not is_skipped:
        if before.refusal:
            return [Wording(before.refusal.rule, f"A refused {command} uses up the {who}'s turn"), general]
        if command == "endPlayerTurn":
            return [Wording("3.2", f"A {who} is not made ready for its next turn"), general]
        return [Wording("3.3", f"A {who} cannot act after {command}"), general]
    deeds = [command]
    if user := next((event["name"] for event in before.events if event["event"] == "used"), None):
        deeds.insert(0, f"{user}'s ability")
    if any(event["event"] == "died" for event in before.events):
        deeds = [*(f"a kill by {deed}" for deed in deeds), *deeds]
    return [*(Wording("3.3", f"A {who} can act again after {deed}") for deed in deeds), general]
