"""What a trigger keeps from one event to the next: its count, and whether it is used up (10.7 and 11.8)."""

from gamebatch.games.gwentstone.engine.events import end_attachments
from gamebatch.games.gwentstone.engine.pieces import Attachment
from gamebatch.games.gwentstone.engine.programs import GRANT, TALLY, Occurrence, Trigger
from gamebatch.games.gwentstone.engine.reactions import reactions_to
from gamebatch.games.gwentstone.engine.state import Frame, State

_ANY_MOMENT = Occurrence("condition", player=0, unit=-1, is_hero=False)
# A count is kept under its trigger's slot, and these under the slot and a suffix.
MARKS = _USED, _HOLDS = ":used", ":holds"


def comes_due(state: State, frame: Frame, trigger: Trigger) -> bool:
    """Count an event for a trigger whose condition holds, and say whether it fires."""
    if trigger.every > 1:
        count = (_kept(state, frame) + 1) % trigger.every
        _keep(state, frame, count)
        if count:
            return False
    return not trigger.once or _use_up(state, frame)


def raise_on_conditions(state: State) -> None:
    """Queue each trigger whose condition has come true since the last step."""
    for frame, _ in reactions_to(state, _ANY_MOMENT, {}, 0):
        holds = bool(frame.program.condition and frame.program.condition(state, frame))
        if holds != _kept(state, frame, _HOLDS):
            _keep(state, frame, int(holds), _HOLDS)
            if holds:
                state.raised.append(frame)


def _use_up(state: State, frame: Frame) -> bool:
    """False if it is spent already."""
    keeper = _keeper(state, frame) if frame.attachment else None
    if frame.attachment and not (keeper and keeper.lasting.role == GRANT):
        end_attachments(state, lambda attached: attached.entered == frame.attachment, "10.7")
    elif frame.unit and frame.unit.present and not keeper:
        marks = frame.unit.marks
        if frame.program.slot in marks.used:
            return False
        frame.unit.marks = marks._replace(used=marks.used | {frame.program.slot})
    elif keeper or frame.unit is None:
        if _kept(state, frame, _USED):
            return False
        _keep(state, frame, 1, _USED)
    return True


def _keeper(state: State, frame: Frame) -> Attachment | None:
    """The attached effect that has the trigger, or else the tally on its card."""
    if frame.attachment:
        return next((each for each in state.attached if each.entered == frame.attachment), None)
    card = frame.unit.card if frame.unit else frame.own_card()
    return next((each for each in state.attached if each.lasting is TALLY and each.card is card), None)


def _kept(state: State, frame: Frame, mark: str = "") -> int:
    keeper = _keeper(state, frame)
    return dict(keeper.progress).get(frame.program.slot + mark, 0) if keeper else 0


def _keep(state: State, frame: Frame, value: int, mark: str = "") -> None:
    old, card = _keeper(state, frame), frame.unit.card if frame.unit else frame.own_card()
    if old is None:
        is_held = any(
            card in (*each.hand, *each.deck, *each.acting_from("graveyard")) for each in state.players
        )
        if frame.attachment or not (is_held or state.unit_of(card)):
            return
        old = Attachment(TALLY, frame.owner, 0, card)
        state.attached += (old,)
    counts = dict(old.progress) | {frame.program.slot + mark: value}
    new = old._replace(progress=tuple(sorted(item for item in counts.items() if item[1])))
    kept = (new if each is old else each for each in state.attached)
    state.attached = tuple(each for each in kept if each.progress or each.lasting is not TALLY)
