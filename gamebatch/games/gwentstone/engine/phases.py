"""The moves that have several steps, between which triggers resolve."""

from gamebatch.games.gwentstone.engine import machine, table, turns
from gamebatch.games.gwentstone.engine.events import (
    announce_card,
    announce_time,
    announce_unit,
    end_attachments,
    raise_for_card,
    raise_triggers,
    with_card,
)
from gamebatch.games.gwentstone.engine.history import forget_the_turn
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, Card, Unit
from gamebatch.games.gwentstone.engine.programs import EXTRA_TURN, Program, RuleStep, Step
from gamebatch.games.gwentstone.engine.proposals import may_happen, propose
from gamebatch.games.gwentstone.engine.reactions import entered_of
from gamebatch.games.gwentstone.engine.state import Frame, State


def _start_round(state: State, frame: Frame) -> None:
    turns.start_round(state)


def _start_turn(state: State, frame: Frame) -> None:
    announce_time(state, "turnStart", "3.2", state.turn)


def _end_turn(state: State, frame: Frame) -> None:
    announce_time(state, "turnEnd", "3.2", state.turn)


def _pass_turn(state: State, frame: Frame) -> None:
    for minion in state.minions():
        if minion.marks.attacks_this_turn:
            minion.marks = minion.marks._replace(attacks_this_turn=0)
    if state.history:
        forget_the_turn(state)
    extra = [each for each in state.attached if each.lasting.role == EXTRA_TURN and each.player == state.turn]
    if extra:
        end_attachments(state, lambda attached: attached is extra[0], "11.11")
    turns.pass_turn(state, bool(extra))


def _expire(state: State, frame: Frame) -> None:
    """End the attached effects whose last moment has come, now that its triggers have resolved."""
    if state.attached:
        end_attachments(state, lambda attached: attached.times == 0, "10.6")


def _declare_attack(state: State, frame: Frame) -> None:
    if frame.unit and "wouldAttack" in state.ruleset.trigger_events:
        aim = {"target": frame.names["target"]}
        goes_on = propose(state, "wouldAttack", frame.unit, aim) is not None and frame.unit.present
        # Only a new target can be of the attacker's own side, and still be struck.
        frame.amount = int(
            aim["target"] != frame.names["target"] and aim["target"][0].owner == frame.unit.owner
        )
        frame.names["target"] = [unit for unit in aim["target"] if goes_on and unit.present]
    for target in frame.names.get("target", []):
        announce_unit(state, "attacked", _attack_rule(target), target, frame.unit)


def _strike(state: State, frame: Frame) -> None:
    if frame.unit and frame.unit.present:
        for target in frame.names.get("target", []):
            if (target.owner == frame.unit.owner) == bool(frame.amount):
                table.damage(state, target, frame.unit.attack, _attack_rule(target), frame.unit)


def _after_attack(state: State, frame: Frame) -> None:
    if frame.unit and frame.names.get("target"):
        raise_triggers(state, "afterAttack", frame.unit, {"target": frame.names["target"]})


def _after_cast(state: State, frame: Frame) -> None:
    """Its amount is how many had come into play before the spell. What the spell brought does not see it."""
    aim, earlier = frame.names.get("target", []), len(state.raised)
    for card in frame.names.get("card", []):
        raise_for_card(state, "afterCast", state.player(frame.owner), card, target=aim)
    state.raised[earlier:] = [
        each for each in state.raised[earlier:] if each.own_card() or entered_of(each) < frame.amount
    ]


def _attack_rule(target: Unit) -> str:
    return "5.4" if target.row == HERO_ROW else "5.2"


def _free(step: Step, place: str) -> RuleStep:
    return RuleStep(step, place, is_free=True)


# Saved games hold the names of these phases and of their steps.
_START_TURN = (RuleStep(_start_turn, "startTurn"), _free(_expire, "startTurn/expire"))
_OPENING = (RuleStep(_start_round, "startRound"), _free(_expire, "startRound/expire"), *_START_TURN)
_END_TURN = (
    RuleStep(_end_turn, "endTurn"),
    _free(_expire, "endTurn/expire"),
    RuleStep(_pass_turn, "passTurn"),
    _free(_expire, "passTurn/expire"),
    *_START_TURN,
)
_ATTACK = (RuleStep(_declare_attack, "declare"), RuleStep(_strike, "strike"))
PHASES = {
    "opening": Program("", "opening", "3.1", _OPENING),
    "endTurn": Program("", "endTurn", "3.2", _END_TURN),
    "attack": Program("", "attack", "5.2", _ATTACK, {"target": Unit}),
    # Stats are worked out after every step, so only a game that needs it has this one.
    "attackAndAfter": Program(
        "", "attackAndAfter", "5.2", (*_ATTACK, _free(_after_attack, "after")), {"target": Unit}
    ),
    "cast": Program("", "cast", "11.6", (_free(_after_cast, "after"),), {"target": Unit, "card": Card}),
}


# With no listener and no trigger only one step of a phase does anything, so these go straight to it.
def open_game(state: State) -> None:
    """Start the first round and the first turn."""
    if state.observed:
        machine.run(state, Frame(PHASES["opening"], state.turn, None, {}))
    else:
        turns.start_round(state)


def end_turn(state: State) -> None:
    """End the active player's turn, and start the next."""
    if state.observed:
        machine.run(state, Frame(PHASES["endTurn"], state.turn, None, {}))
    else:
        turns.pass_turn(state)


def attack(state: State, attacker: Unit, target: Unit) -> None:
    """Resolve an attack that has passed its checks."""
    attacker.spent = True
    if state.ruleset.is_rich:
        marks = attacker.marks
        attacker.marks = marks._replace(
            attacks=marks.attacks + 1, attacks_this_turn=marks.attacks_this_turn + 1
        )
    if state.observed:
        phase = "attackAndAfter" if "afterAttack" in state.ruleset.trigger_events else "attack"
        machine.run(state, Frame(PHASES[phase], state.turn, attacker, {"target": [target]}))
    else:
        table.damage(state, target, attacker.attack, "", attacker)
        if target.health <= 0:
            turns.end_if_a_hero_fell(state)


def cast(state: State, card: Card, target: Unit | None, row: int) -> None:
    """Resolve a spell that has been paid for."""
    player = state.active
    names = with_card(card, target=[target] if target else [])
    state.steps = 0
    if propose(state, "wouldCast", player.hero, names) is None:
        machine.settle(state)
        return
    raise_triggers(state, "cast", player.hero, names)
    aim = {"target": names["target"]} if target else {}
    if "afterCast" in state.ruleset.trigger_events:
        state.stack.append(Frame(PHASES["cast"], player.number, None, {"card": [card], **aim}))
        state.stack[-1].amount = state.entered
    machine.run(state, Frame(card.type.ability, player.number, None, aim, row))


def use_ability(state: State, user: Unit, target: Unit | None, row: int, rule: str) -> None:
    """Resolve the ability of a minion or a hero, in a game that is observed."""
    ability, aim = user.type.ability, {"target": [target] if target else []}
    state.steps = 0
    if may_happen(state, "wouldUse", user, aim) is None:
        machine.settle(state)
        return
    details = {"target": aim["target"][0].card.id} if target else {"row": row}
    announce_card(state, "used", rule, user.owner, user.card, **details)
    if "used" in state.ruleset.trigger_events:
        raise_triggers(state, "used", user, aim)
    machine.run(state, Frame(ability, state.turn, user, aim if target else {}, row))
