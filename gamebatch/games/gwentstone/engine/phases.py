"""The moves that have several steps, between which triggers resolve."""

from gamebatch.games.gwentstone.engine import machine, table, turns
from gamebatch.games.gwentstone.engine.events import announce_time, announce_unit, end_attachments
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, Unit
from gamebatch.games.gwentstone.engine.programs import Program, RuleStep
from gamebatch.games.gwentstone.engine.proposals import propose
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
    turns.pass_turn(state)


def _expire(state: State, frame: Frame) -> None:
    """End the attached effects whose last moment has come, now that its triggers have resolved."""
    if state.attached:
        end_attachments(state, lambda attached: attached.times == 0, "10.6")


def _declare_attack(state: State, frame: Frame) -> None:
    if frame.unit and "wouldAttack" in state.ruleset.trigger_events:
        goes_on = propose(state, "wouldAttack", frame.unit, {"target": frame.names["target"]}) is not None
        goes_on = goes_on and frame.unit.present
        frame.names["target"] = [unit for unit in frame.names["target"] if goes_on and unit.present]
    for target in frame.names.get("target", []):
        announce_unit(state, "attacked", _attack_rule(target), target, frame.unit)


def _strike(state: State, frame: Frame) -> None:
    if frame.unit and frame.unit.present:
        for target in frame.names.get("target", []):
            if target.owner != frame.unit.owner:
                table.damage(state, target, frame.unit.attack, _attack_rule(target), frame.unit)


def _attack_rule(target: Unit) -> str:
    return "5.4" if target.row == HERO_ROW else "5.2"


# Saved games hold the names of these phases and of their steps.
_START_TURN = RuleStep(_start_turn, "startTurn")
_OPENING = (RuleStep(_start_round, "startRound"), _expire, _START_TURN, _expire)
_END_TURN = (
    RuleStep(_end_turn, "endTurn"),
    _expire,
    RuleStep(_pass_turn, "passTurn"),
    _expire,
    _START_TURN,
    _expire,
)
_ATTACK = (RuleStep(_declare_attack, "declare"), RuleStep(_strike, "strike"))
PHASES = {
    "opening": Program("", "opening", "3.1", _OPENING),
    "endTurn": Program("", "endTurn", "3.2", _END_TURN),
    "attack": Program("", "attack", "5.2", _ATTACK, {"target": Unit}),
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
        machine.run(state, Frame(PHASES["attack"], state.turn, attacker, {"target": [target]}))
    else:
        table.damage(state, target, attacker.attack, "", attacker)
        if target.health <= 0:
            turns.end_if_a_hero_fell(state)
