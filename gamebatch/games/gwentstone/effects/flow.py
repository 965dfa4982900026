"""The verbs that change the course of the game: who has a minion, what is aimed at, and who plays or wins."""

from typing import TYPE_CHECKING

from gamebatch.documents.records import Field
from gamebatch.documents.text import JsonPath
from gamebatch.games.gwentstone.effects.lasting import DURATION, duration, slot
from gamebatch.games.gwentstone.effects.scope import Scope
from gamebatch.games.gwentstone.effects.words import PLAYER, UNITS, Fields, Parameter, Verb, place_of
from gamebatch.games.gwentstone.engine import modifiers, table, turns
from gamebatch.games.gwentstone.engine.pieces import Attachment, Unit
from gamebatch.games.gwentstone.engine.programs import EXTRA_TURN, LOAN, Lasting, Program, RuleStep, Steps
from gamebatch.games.gwentstone.engine.proposals import NEW_TARGET
from gamebatch.games.gwentstone.engine.state import Frame, Player, State

if TYPE_CHECKING:
    from gamebatch.games.gwentstone.wording.effects import Wording

_TARGET = Parameter("target", UNITS)
_PLAYER = Parameter("player", PLAYER, default="you")
_AIMED_EVENTS = {"wouldAttack": "attacks", "wouldCast": "is cast at", "wouldUse": "uses it on"}


class Steal(Verb):
    name = "steal"
    description = "Move minions to the mirror row, on the other side, for good or until a moment."
    parameters = (_TARGET,)

    def keys(self) -> dict[str, Field]:
        return super().keys() | DURATION

    def compile(self, fields: Fields, path: JsonPath, scope: Scope) -> Steps:
        until, times = duration(fields, path, scope)
        if until is None:
            return super().compile(fields, path, scope)
        usage, select = scope.usage, UNITS.compile(fields["target"], (*path, "target"), scope)
        back = Program(usage.card, slot((*path, "then")), usage.rule, [RuleStep(_give_back, "giveBack")])
        loan = Lasting(usage.card, slot(path), fields, until, then=back, role=LOAN)
        usage.lastings.append(loan)
        usage.needs(11)

        def step(state: State, frame: Frame) -> None:
            new = Attachment(loan, frame.owner, 0, times=times(state, frame))
            for minion in select(state, frame):
                owner, goes_home = minion.owner, table.is_on_loan(state, minion)
                self.perform(state, frame, [minion])
                if minion.owner != owner and not goes_home:
                    modifiers.attach(state, new._replace(card=minion.card), frame.program.rule)

        return [RuleStep(step, place_of(path))]

    def perform(self, state: State, frame: Frame, targets: list[Unit]) -> None:
        for minion in targets:
            table.move_to_mirror_row(state, minion, frame.program.rule, frame.unit)

    def text(self, words: "Wording") -> str:
        from gamebatch.games.gwentstone.wording.lasting import duration_text

        target, group = words.selector("target"), words.group_of(words.written["target"])
        if group.startswith("enemy"):
            return words.player_does(words.own, "take", f"control of {target}{duration_text(words)}")
        return f"move {target} to the other side{duration_text(words)}"


def _give_back(state: State, frame: Frame) -> None:
    if frame.unit and table.is_on_loan(state, frame.unit):
        table.give_back(state, frame.unit)


class Redirect(Verb):
    name = "redirect"
    description = "Give the attack, spell or ability that this trigger comes before a new target."
    parameters = (_TARGET,)
    section = 11

    def compile(self, fields: Fields, path: JsonPath, scope: Scope) -> Steps:
        if scope.before not in _AIMED_EVENTS:
            scope.report.error(
                path, 'only a trigger on "wouldAttack", "wouldCast" or "wouldUse" can redirect'
            )
        return super().compile(fields, path, scope)

    def perform(self, state: State, frame: Frame, targets: list[Unit]) -> None:
        if present := [unit for unit in targets if unit.present]:
            frame.names[NEW_TARGET] = present[:1]

    def text(self, words: "Wording") -> str:
        return f"it {_AIMED_EVENTS[words.event]} {words.selector('target')} instead"


class ExtraTurn(Verb):
    name = "extraTurn"
    description = "Give a player another turn, after their present or next one."
    parameters = (_PLAYER,)
    section = 11

    def compile(self, fields: Fields, path: JsonPath, scope: Scope) -> Steps:
        written = fields | {"to": fields.get("player", "you")}
        scope.usage.lastings.append(
            lasting := Lasting(scope.usage.card, slot(path), written, role=EXTRA_TURN)
        )
        player = PLAYER.compile(written["to"], path, scope)
        return [
            RuleStep(
                lambda state, frame: self.perform(state, frame, player(state, frame), lasting), place_of(path)
            )
        ]

    def perform(self, state: State, frame: Frame, player: Player, lasting: Lasting) -> None:
        modifiers.attach(state, Attachment(lasting, frame.owner, 0, player=player.number), frame.program.rule)

    def text(self, words: "Wording") -> str:
        return words.player_does(words.player(), "take", "an extra turn")


class Win(Verb):
    name = "win"
    description = "End the game, with a win for a player."
    parameters = (_PLAYER,)
    section = 11

    def perform(self, state: State, frame: Frame, player: Player) -> None:
        turns.end_game(state, player.number, "11.12")

    def text(self, words: "Wording") -> str:
        side = words.player()
        return (
            words.player_does(side, "win", "the game") if words.is_order else f"{side.does('win')} the game"
        )
