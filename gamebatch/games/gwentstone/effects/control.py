"""The control words, which become jumps. A jump is counted from the next step."""

import keyword
from typing import Any

from gamebatch.documents.records import Field
from gamebatch.documents.shapes import WORD
from gamebatch.documents.text import JsonPath, show
from gamebatch.games.gwentstone.effects.compiler import EFFECT, branches_text, compile_effect, effect_text
from gamebatch.games.gwentstone.effects.scope import GROUPS, RICH_GROUPS, Kind, Scope, Selector
from gamebatch.games.gwentstone.effects.selectors import (
    EXPRESSION,
    FACTS,
    SELECTOR,
    read_expression,
    read_selector,
)
from gamebatch.games.gwentstone.effects.wording import Wording, sentence
from gamebatch.games.gwentstone.effects.words import SIDE, UNITS, Fields, Word, place_of
from gamebatch.games.gwentstone.engine.machine import Question, ask
from gamebatch.games.gwentstone.engine.pieces import Card
from gamebatch.games.gwentstone.engine.programs import RuleStep, Steps
from gamebatch.games.gwentstone.engine.rules import UNTARGETABLE
from gamebatch.games.gwentstone.engine.state import Frame, State, opponent_of

_THEN = Field(EFFECT, required=True)
_BY = Field(SIDE, "Who decides. Default: you.")
_RESERVED = {*GROUPS, *FACTS, "self", "it", "you", "opponent", "true", "false", *keyword.kwlist}
_RESERVED -= {*RICH_GROUPS, "thisRow"}


class If(Word):
    name = "if"

    def keys(self) -> dict[str, Field]:
        return {"condition": Field(EXPRESSION, required=True), "then": _THEN, "else": Field(EFFECT)}

    def compile(self, fields: Fields, path: JsonPath, scope: Scope) -> Steps:
        holds = read_expression(bool, fields["condition"], (*path, "condition"), scope)
        steps, to_else = _branches(fields, path, scope, scope)

        def test(state: State, frame: Frame) -> None:
            if not holds(state, frame):
                frame.position += to_else

        return [RuleStep(test), *steps]

    def text(self, words: Wording) -> str:
        return f"if {words.expression('condition')}, {branches_text(words.written)}"


class ForEach(Word):
    name = "forEach"
    is_loop = True

    def keys(self) -> dict[str, Field]:
        return {"in": Field(SELECTOR, required=True), "as": Field(WORD, "Default: each."), "then": _THEN}

    def compile(self, fields: Fields, path: JsonPath, scope: Scope) -> Steps:
        select = UNITS.compile(fields["in"], (*path, "in"), scope)
        name = fields.get("as", "each")
        body = compile_effect(fields["then"], (*path, "then"), _bind(name, Kind.UNITS, path, scope))

        def gather(state: State, frame: Frame) -> None:
            frame.loops.append(select(state, frame))

        def take_next(state: State, frame: Frame) -> None:
            left = [unit for unit in frame.loops.pop() if unit.present]
            frame.names[name] = left[:1]
            if left:
                frame.loops.append(left[1:])
            else:
                frame.position += len(body) + 1

        back_to_take_next = _jump(-len(body) - 2)
        return [RuleStep(gather), RuleStep(take_next), *body, back_to_take_next]

    def text(self, words: Wording) -> str:
        return f"for {words.selector('in')}{words.label()} in turn, {branches_text(words.written)}"


class May(Word):
    name = "may"

    def keys(self) -> dict[str, Field]:
        return {"by": _BY, "then": _THEN, "else": Field(EFFECT, "What happens on a no.")}

    def compile(self, fields: Fields, path: JsonPath, scope: Scope) -> Steps:
        _refuse_to_wait(path, scope)
        steps, to_else = _branches(fields, path, scope, scope)
        return [RuleStep(_YesOrNo(fields, to_else), place_of(path)), *steps]

    def text(self, words: Wording) -> str:
        consent = "the opponent agrees" if words.is_opponent("by") else "you wish"
        return f"if {consent}, {branches_text(words.written)}"


class Choose(Word):
    name = "choose"

    def keys(self) -> dict[str, Field]:
        return {
            "from": Field(SELECTOR, required=True),
            "as": Field(WORD, "Default: chosen."),
            "by": _BY,
            "then": _THEN,
            "else": Field(EFFECT, "What happens if there is nothing to choose from."),
        }

    def compile(self, fields: Fields, path: JsonPath, scope: Scope) -> Steps:
        select, kind = read_selector(fields["from"], (*path, "from"), scope)
        if kind is None:
            return []
        _refuse_to_wait(path, scope)
        hidden_hand = Kind.CARDS if fields.get("by") == "opponent" else Kind.ENEMY_CARDS
        if kind is hidden_hand:
            cause = 'a hand is secret, so only its owner can choose from it; see "by"'
            scope.report.error((*path, "from"), cause)
        steps, to_else = _branches(fields, path, scope, _bind(fields.get("as", "chosen"), kind, path, scope))
        return [RuleStep(_PickOne(fields, to_else, select, kind), place_of(path)), *steps]

    def text(self, words: Wording) -> str:
        action = "the opponent chooses" if words.is_opponent("by") else "choose"
        return f"{action} {words.one_of('from')}{words.label()}: {branches_text(words.written)}"


class _Asking(Question):
    """A step that asks a player, or jumps to "else" if there are no options."""

    def __init__(self, fields: Fields, to_else: int) -> None:
        self.fields = fields
        self.to_else = to_else

    def __call__(self, state: State, frame: Frame) -> None:
        if options := self.options(state, frame):
            ask(state, self.chooser(frame), options)
        else:
            frame.position += self.to_else

    def chooser(self, frame: Frame) -> int:
        return opponent_of(frame.owner) if self.fields.get("by") == "opponent" else frame.owner

    def prompt(self) -> str:
        return sentence(effect_text(self.fields))


class _YesOrNo(_Asking):
    option_type = str

    def options(self, state: State, frame: Frame) -> list[Any]:
        return ["yes", "no"]

    def answer(self, frame: Frame, option: Any) -> None:
        if option == "no":
            frame.position += self.to_else


class _PickOne(_Asking):
    def __init__(self, fields: Fields, to_else: int, select: Selector, kind: Kind) -> None:
        super().__init__(fields, to_else)
        self.select = select
        self.option_type = kind.type
        self.kind = kind
        self.is_secret = kind.type is Card and kind is not Kind.BURIED_CARDS
        self.is_from_hand = kind in (Kind.CARDS, Kind.ENEMY_CARDS)
        self.binds = fields.get("as", "chosen")

    def options(self, state: State, frame: Frame) -> list[Any]:
        options = self.select(state, frame)
        # A name may still stand for something that has gone since.
        chooser = self.chooser(frame)
        if self.kind is Kind.UNITS:
            present = (unit for unit in options if unit.present)
            return [unit for unit in present if unit.owner == chooser or UNTARGETABLE not in unit.keywords]
        if self.is_from_hand:
            return [card for card in options if card in state.player(chooser).hand]
        if self.kind is Kind.DECK_CARDS:
            # Searching a deck does not tell its order.
            held = [card for card in options if any(card in player.deck for player in state.players)]
            return sorted(held, key=lambda card: (card.type.name, card.stats))
        if self.kind is Kind.BURIED_CARDS:
            return [card for card in options if any(card in player.graveyard for player in state.players)]
        return options

    def answer(self, frame: Frame, option: Any) -> None:
        frame.names[self.binds] = [option]


def _refuse_to_wait(path: JsonPath, scope: Scope) -> None:
    if scope.before:
        scope.report.error(path, f"a trigger on {show(scope.before)} runs at once, so it cannot ask anything")


def _jump(distance: int) -> RuleStep:
    def jump(state: State, frame: Frame) -> None:
        frame.position += distance

    return RuleStep(jump)


def _branches(fields: Fields, path: JsonPath, scope: Scope, then_scope: Scope) -> tuple[Steps, int]:
    """Return the steps of "then" and "else", and the length of the jump that leads to "else"."""
    then = compile_effect(fields["then"], (*path, "then"), then_scope)
    if otherwise := compile_effect(fields.get("else", []), (*path, "else"), scope):
        then.append(_jump(len(otherwise)))
    return then + otherwise, len(then)


def _bind(name: str, kind: Kind, path: JsonPath, scope: Scope) -> Scope:
    """Return a scope with one more name. A name keeps one type throughout an effect."""
    if name in _RESERVED or name in scope.names or scope.bound.setdefault(name, kind.type) is not kind.type:
        scope.report.error((*path, "as"), f'the name {show(name)} is taken; give another with "as"')
    return scope.with_name(name, kind)
