"""The triggers that run before an event, and may change or cancel it (rule 10.8)."""

from gamebatch.games.gwentstone.engine.events import (
    announce_card,
    announce_start,
    entered_of,
    occurrence_of,
    order_of,
    reactions_to,
    use_up,
)
from gamebatch.games.gwentstone.engine.modifiers import recompute
from gamebatch.games.gwentstone.engine.pieces import Unit
from gamebatch.games.gwentstone.engine.rules import STEP_BUDGET
from gamebatch.games.gwentstone.engine.state import Frame, State

# They may run inside each other this deep.
_MOST_NESTED = 32


def propose(
    state: State, event: str, subject: Unit, names: dict[str, list[Unit]], amount: int = 0
) -> int | None:
    """Run the triggers that come before an event, at once. Returns its amount, or None if it is cancelled.

    Each sees the event as those before it left it, and none starts again while it runs (rule 10.8).
    """
    reactions = reactions_to(state, occurrence_of(event, subject), {"subject": [subject], **names}, amount)
    for frame, trigger in sorted(reactions, key=lambda reaction: order_of(state, reaction[0])):
        running = (frame.program, entered_of(frame))
        if (
            running in state.proposing
            or len(state.proposing) >= _MOST_NESTED
            or not _is_in_force(state, frame)
        ):
            continue
        frame.amount = amount
        if frame.program.condition and not frame.program.condition(state, frame):
            continue
        if trigger.once and not use_up(state, frame):
            continue
        announce_start(state, frame)
        state.proposing += (running,)
        _run_at_once(state, frame)
        state.proposing = state.proposing[:-1]
        amount = frame.amount
        if frame.is_cancelled:
            announce_card(state, "cancelled", "10.8", subject.owner, subject.card, what=event)
            return None
    return amount


def _is_in_force(state: State, frame: Frame) -> bool:
    """Whether a trigger's holder still has it, after those that ran before it."""
    if frame.attachment:
        return any(attached.entered == frame.attachment for attached in state.attached)
    return frame.unit is not None and frame.unit.present and not frame.unit.type.is_silenced


def _run_at_once(state: State, frame: Frame) -> None:
    """Such a trigger asks nothing, so it never pauses. Past the limit of rule 9.8 it stops."""
    program = frame.program
    while frame.position < len(program.steps) and state.steps < STEP_BUDGET:
        if program.counted[frame.position]:
            state.steps += 1
        frame.position += 1
        program.steps[frame.position - 1](state, frame)
        recompute(state)
