"""Running effects and the triggers they raise, and pausing for choices (section 9 of the rules).

What is left to do is a stack of frames. The triggers of one step go on top, so they resolve in full
before the next step, and a choice simply leaves the stack as it is.
"""

from typing import Any

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine import modifiers, table, turns, zones
from gamebatch.games.gwentstone.engine.events import announce, announce_start, raise_triggers
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, Card, CardType, Unit
from gamebatch.games.gwentstone.engine.programs import OWN_CARD
from gamebatch.games.gwentstone.engine.progress import comes_due, raise_on_conditions
from gamebatch.games.gwentstone.engine.proposals import propose
from gamebatch.games.gwentstone.engine.reactions import is_in_its_zone, order_of, trigger_of
from gamebatch.games.gwentstone.engine.rules import CHOICE_PENDING, MOST_REPEATS, STEP_BUDGET
from gamebatch.games.gwentstone.engine.state import Choice, Frame, State
from gamebatch.system.compiled import mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class Question:
    """A step that waits for a player."""

    # What its options are, and whether they are cards that only the chooser may see.
    option_type: type
    is_secret = False
    # Whether they are cards of the chooser's hand.
    is_from_hand = False
    # The name that its answer is bound to.
    binds = ""

    def options(self, state: State, frame: Frame) -> list[Any]:
        """Return what the player can pick from now."""
        raise NotImplementedError

    def __call__(self, state: State, frame: Frame) -> None:
        raise NotImplementedError

    def chooser(self, frame: Frame) -> int:
        """Return the player who is asked."""
        return frame.owner

    def prompt(self) -> str:
        """Return the question as a sentence."""
        raise NotImplementedError

    def answer(self, frame: Frame, option: Any) -> None:
        """Take the option that the player picked."""
        raise NotImplementedError


def run(state: State, frame: Frame) -> None:
    """Start a move's effect."""
    state.steps = 0
    if frame.program.is_straight and not state.observed:
        # With no listener and no trigger nothing comes between the steps, so they need no stack.
        for step in frame.program.steps:
            state.steps += 1
            step(state, frame)
            if state.active.hero.health <= 0 or state.opponent.hero.health <= 0:
                turns.end_if_a_hero_fell(state)
                break
        return
    state.stack.append(frame)
    _after_step(state)
    resolve(state)


def settle(state: State) -> None:
    """Finish a move that changed the game directly."""
    state.steps = 0
    _after_step(state)
    resolve(state)


def _after_step(state: State) -> None:
    if state.ruleset.is_rich:
        _refresh(state)
    if not state.is_over:
        turns.end_if_a_hero_fell(state)
    if "condition" in state.ruleset.trigger_events and not state.is_over:
        raise_on_conditions(state)


def _refresh(state: State) -> None:
    """Work out every stat anew. The minions that this leaves with no health die together."""
    while not state.is_over:
        modifiers.recompute(state)
        dying = [minion for minion in state.minions() if minion.health <= 0]
        if state.steps >= STEP_BUDGET:
            turns.end_game(state, None, "9.8")
        elif not dying:
            return
        else:
            state.steps += 1
            for minion in dying:
                table.bury(state, minion, "10.4", None)


def resolve(state: State) -> None:
    """Take steps until the stack is empty, a choice is pending or the game is over."""
    stack = state.stack
    while not state.halt:
        if state.raised:
            _stack_raised(state)
            continue
        if not stack:
            return
        frame = stack[-1]
        if frame.batch:
            _start_next_trigger(state)
        elif frame.position == len(frame.program.steps):
            stack.pop()
            if "triggered" in state.ruleset.trigger_events and (seen := _as_others_see(state, frame)):
                raise_triggers(state, "triggered", seen[0], {"source": []}, about=seen[1])
        else:
            if frame.program.counted[frame.position]:
                if state.steps >= STEP_BUDGET:
                    turns.end_game(state, None, "9.8")
                    return
                state.steps += 1
            frame.position += 1
            frame.program.steps[frame.position - 1](state, frame)
            _after_step(state)


def _stack_raised(state: State) -> None:
    """Move the triggers that were just raised, and whose conditions hold, onto the stack as one batch."""
    holding = [
        frame
        for frame in state.raised
        if not frame.program.condition or frame.program.condition(state, frame)
    ]
    state.steps += len(state.raised)
    state.raised.clear()
    raised = _without_spent(state, sorted(holding, key=lambda frame: order_of(state, frame)))
    if "wouldTrigger" in state.ruleset.trigger_events:
        raised = [each for frame in raised for each in _as_often_as_proposed(state, frame)]
        if state.is_over:
            return
    # Use the stack depth as the batch id: it is unique among waiting batches.
    for frame in raised:
        frame.batch = len(state.stack) + 1
    state.stack += reversed(raised)
    # An attached effect that has just been used up may have had an aura.
    _after_step(state)


def _without_spent(state: State, frames: list[Frame]) -> list[Frame]:
    """Use up the triggers that fire once, and keep only the first time that each was raised."""
    kept, ended = [], set()
    for frame in frames:
        trigger = trigger_of(state, frame)
        if frame.attachment in ended or (trigger and not comes_due(state, frame, trigger)):
            continue
        is_spent = trigger and trigger.once and frame.attachment
        if is_spent and not any(each.entered == frame.attachment for each in state.attached):
            ended.add(frame.attachment)
        kept.append(frame)
    return kept


def _as_others_see(state: State, frame: Frame) -> tuple[Unit, str] | None:
    """Whose trigger a frame is, and what it waits for. None if no other trigger may see it (rule 11.7)."""
    trigger = trigger_of(state, frame)
    if trigger is None or trigger.event == "triggered" or trigger.zone in ("hand", "deck", OWN_CARD):
        return None
    if state.ruleset.cards[frame.program.card].kind == "rule":
        return None
    return frame.unit or state.player(frame.owner).hero, "" if trigger.is_about_others else trigger.event


def _as_often_as_proposed(state: State, frame: Frame) -> list[Frame]:
    seen = _as_others_see(state, frame)
    if seen is None or state.is_over or _is_dropped(state, frame):
        return [frame]
    times = min(propose(state, "wouldTrigger", seen[0], {"source": []}, 1, seen[1]) or 0, MOST_REPEATS)
    state.steps += max(0, times - 1)
    twins = [
        Frame(frame.program, frame.owner, frame.unit, dict(frame.names), frame.row) for _ in range(times)
    ]
    for twin in twins:
        twin.amount, twin.attachment = frame.amount, frame.attachment
    return twins


def _start_next_trigger(state: State) -> None:
    """Start the trigger on top of the stack, drop it, or ask its owner which trigger comes first."""
    top = state.stack[-1]
    if _is_dropped(state, top):
        state.stack.pop()
        return
    rivals = rival_triggers(state)
    if len(rivals) > 1 and any(_is_order_sensitive(state.stack[index]) for index in rivals):
        ask(state, top.owner, rivals)
    else:
        _start(state, top)


def _is_order_sensitive(frame: Frame) -> bool:
    return frame.unit is not None and frame.unit.type.order_sensitive


def rival_triggers(state: State) -> list[int]:
    """Return the stack indices of the next trigger, and of its owner's others in the same batch.

    Those from off the table keep their order, since a choice among them would show that they are there.
    """
    top = state.stack[-1]
    # A batch's id is the depth of its lowest frame, counted from 1.
    waiting = reversed(range(top.batch - 1, len(state.stack)))
    return [
        index
        for index in waiting
        if state.stack[index].owner == top.owner
        and not state.stack[index].own_card()
        and not _is_dropped(state, state.stack[index])
    ]


def _is_dropped(state: State, frame: Frame) -> bool:
    """Whether a waiting trigger is void: its unit left or changed, other than by the death it awaits."""
    unit = frame.unit
    if frame.attachment:
        return False
    if frame.own_card() and (own := trigger_of(state, frame)):
        return not is_in_its_zone(state, frame, own)
    if unit is None or unit.type.name != frame.program.card or unit.owner != frame.owner:
        return True
    if unit.type.is_silenced:
        return True
    if unit.present:
        return False
    trigger = next(trigger for trigger in unit.type.triggers if trigger.program is frame.program)
    on_own_death = trigger.event == "died" and frame.names.get("subject") == [unit]
    return not (on_own_death or trigger.even_if_dead)


def _start(state: State, frame: Frame) -> None:
    frame.batch = 0
    announce_start(state, frame)


def ask(state: State, player: int, options: list[Any]) -> None:
    """Pause the game until a player has picked an option."""
    state.choice = Choice(player, options)
    state.halt = CHOICE_PENDING
    announce(state, "asked", "9.5", player)


def pending_question(state: State) -> Question | None:
    """Return the step behind the pending choice, or None if that is about the order of triggers."""
    frame = state.stack[-1]
    step = frame.program.steps[frame.position - 1] if frame.position and not frame.batch else None
    return step if isinstance(step, Question) else None


def answer(state: State, option: Any) -> None:
    """Settle the pending choice with one of its options, and go on resolving."""
    state.choice = state.halt = None
    if question := pending_question(state):
        question.answer(state.stack[-1], option)
    else:
        state.stack.append(state.stack.pop(option))
        _start(state, state.stack[-1])
    resolve(state)


def describe_choice(state: State, viewer: int | None = None) -> dict[str, Json] | None:
    """Return the pending choice, if any. A `viewer` does not see options in the other player's hand."""
    if state.choice is None:
        return None
    player, options = state.choice
    question = pending_question(state)
    hidden = question is not None and question.is_secret and viewer not in (None, player)
    return {
        "player": player,
        "card": state.stack[-1].program.card if question else None,
        "prompt": question.prompt() if question else "Choose the trigger that resolves next.",
        "about": {
            name: describe_option(state, player, items[0])
            for name, items in sorted(state.stack[-1].names.items() if question else ())
            if len(items) == 1 and isinstance(items[0], Unit)
        },
        "options": None if hidden else [describe_option(state, player, option) for option in options],
    }


def describe_option(state: State, player: int, option: Card | Unit | CardType | int | str) -> dict[str, Json]:
    """Return one option as JSON. A number is the stack index of a waiting trigger."""
    if isinstance(option, Card):
        hand = state.player(player).hand
        if option in hand:
            return {"name": option.type.name, "handIdx": hand.index(option)}
        return {"name": option.type.name, "zone": _zone_of(state, option)}
    if isinstance(option, Unit):
        if option.row == HERO_ROW:
            return {"name": option.type.name, "playerIdx": option.owner}
        place = dict(zip("xy", state.position_of(option), strict=True)) if option.present else {}
        return {"name": option.type.name, **place}
    if isinstance(option, int):
        frame = state.stack[option]
        if frame.attachment:
            return {"name": frame.program.card, "effect": frame.attachment}
        programs = [trigger.program for trigger in state.ruleset.cards[frame.program.card].triggers]
        assert frame.unit is not None
        return describe_option(state, player, frame.unit) | {"trigger": programs.index(frame.program)}
    return {"name": option.name if isinstance(option, CardType) else option}


def _zone_of(state: State, card: Card) -> str:
    found = zones.find(state, card)
    return found[1] if found else "pool"
