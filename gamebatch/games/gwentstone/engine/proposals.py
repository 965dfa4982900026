"""The triggers that run before an event, and may change or cancel it (rule 10.8)."""

from typing import Any, Final

from gamebatch.games.gwentstone.engine.events import announce_card, announce_start
from gamebatch.games.gwentstone.engine.modifiers import recompute
from gamebatch.games.gwentstone.engine.pieces import Unit
from gamebatch.games.gwentstone.engine.programs import Trigger
from gamebatch.games.gwentstone.engine.progress import comes_due
from gamebatch.games.gwentstone.engine.reactions import (
    entered_of,
    is_in_its_zone,
    occurrence_of,
    order_of,
    reactions_to,
)
from gamebatch.games.gwentstone.engine.rules import STEP_BUDGET
from gamebatch.games.gwentstone.engine.state import Frame, State

# They may run inside each other this deep.
_MOST_NESTED = 32
# Where a trigger leaves the target that it gives an event. No effect can have such a name.
NEW_TARGET: Final = "new target"


def propose(
    state: State, event: str, subject: Unit, names: dict[str, list[Any]], amount: int = 0, about: str = ""
) -> int | None:
    """Run the triggers that come before an event, at once. Returns its amount, or None if it is cancelled.

    Each sees the event as those before it left it, and none starts again while it runs (rule 10.8).
    A new target is put into `names`.
    """
    reactions = reactions_to(
        state, occurrence_of(event, subject, about), {"subject": [subject], **names}, amount
    )
    for frame, trigger in sorted(reactions, key=lambda reaction: order_of(state, reaction[0])):
        running = (frame.program, entered_of(frame))
        if (
            running in state.proposing
            or len(state.proposing) >= _MOST_NESTED
            or not _is_in_force(state, frame, trigger)
        ):
            continue
        frame.amount = amount
        if "target" in frame.names:
            frame.names["target"] = names["target"]
        if frame.program.condition and not frame.program.condition(state, frame):
            continue
        if not comes_due(state, frame, trigger):
            continue
        announce_start(state, frame)
        state.proposing += (running,)
        _run_at_once(state, frame)
        state.proposing = state.proposing[:-1]
        amount = frame.amount
        if state.is_over:
            return None
        if names.get("target") and NEW_TARGET in frame.names:
            (target,) = names["target"] = frame.names[NEW_TARGET]
            announce_card(state, "redirected", "11.9", target.owner, target.card, what=event)
        if frame.is_cancelled:
            announce_card(state, "cancelled", "10.8", subject.owner, subject.card, what=event)
            return None
    return amount


def may_happen(
    state: State, event: str, subject: Unit, names: dict[str, list[Any]], amount: int = 0
) -> int | None:
    """The same, at no cost in a game where no card waits for the event."""
    return propose(state, event, subject, names, amount) if event in state.ruleset.trigger_events else amount


def _is_in_force(state: State, frame: Frame, trigger: Trigger) -> bool:
    """Whether a trigger's holder still has it, after those that ran before it."""
    if trigger.zone:
        return is_in_its_zone(state, frame, trigger)
    if frame.attachment:
        return any(attached.entered == frame.attachment for attached in state.attached)
    return frame.unit is not None and frame.unit.present and not frame.unit.type.is_silenced


def _run_at_once(state: State, frame: Frame) -> None:
    """Such a trigger asks nothing, so it never pauses. Past the limit of rule 9.8 it stops."""
    program = frame.program
    while frame.position < len(program.steps) and state.steps < STEP_BUDGET and not state.is_over:
        if program.counted[frame.position]:
            state.steps += 1
        frame.position += 1
        program.steps[frame.position - 1](state, frame)
        recompute(state)
