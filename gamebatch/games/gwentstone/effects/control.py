"""The control words, which become jumps. A jump is counted from the next step."""

import keyword
from typing import TYPE_CHECKING, Any

from gamebatch.documents.records import Field
from gamebatch.documents.shapes import WORD
from gamebatch.documents.text import JsonPath, show
from gamebatch.games.gwentstone.effects.compiler import EFFECT, WORDS, compile_effect
from gamebatch.games.gwentstone.effects.scope import GROUPS, RICH_GROUPS, Kind, Scope, Selector
from gamebatch.games.gwentstone.effects.selectors import (
    EXPRESSION,
    FACTS,
    SELECTOR,
    read_expression,
    read_selector,
)
from gamebatch.games.gwentstone.effects.words import SIDE, UNITS, Fields, Word, place_of
from gamebatch.games.gwentstone.engine.machine import Question, ask
from gamebatch.games.gwentstone.engine.pieces import Card
from gamebatch.games.gwentstone.engine.programs import RuleStep, Steps
from gamebatch.games.gwentstone.engine.rules import UNTARGETABLE
from gamebatch.games.gwentstone.engine.state import Frame, State, opponent_of

if TYPE_CHECKING:
    from gamebatch.games.gwentstone.wording.effects import Wording

_THEN = Field(EFFECT, required=True)
_BY = Field(SIDE, "Who decides. Default: you.")
_RESERVED = {*GROUPS, *FACTS, "self", "it", "you", "opponent", "true", "false", *keyword.kwlist}
_RESERVED -= {*RICH_GROUPS, "thisRow"}


class _Branching(Word):
    def defaults(self) -> Fields:
        return {"by": "you"}

    def is_open_ended(self, words: "Wording") -> bool:
        return True


class If(_Branching):
    name = "if"
    shows_its_card = False

    def keys(self) -> dict[str, Field]:
        return {"condition": Field(EXPRESSION, required=True), "then": _THEN, "else": Field(EFFECT)}

    def compile(self, fields: Fields, path: JsonPath, scope: Scope) -> Steps:
        holds = read_expression(bool, fields["condition"], (*path, "condition"), scope)
        steps, to_else = _branches(fields, path, scope, scope)

        def test(state: State, frame: Frame) -> None:
            if not holds(state, frame):
                frame.position += to_else

        return [RuleStep(test), *steps]

    def text(self, words: "Wording") -> str:
        return f"if {words.condition('condition')}, {words.branches('otherwise')}"


class ForEach(_Branching):
    name = "forEach"
    is_loop = True
    shows_its_card = False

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

    def text(self, words: "Wording") -> str:
        from gamebatch.games.gwentstone.wording.choices import loop_text

        return loop_text(words)


class May(_Branching):
    name = "may"

    def keys(self) -> dict[str, Field]:
        return {"by": _BY, "then": _THEN, "else": Field(EFFECT, "What happens on a no.")}

    def compile(self, fields: Fields, path: JsonPath, scope: Scope) -> Steps:
        _refuse_to_wait(path, scope)
        steps, to_else = _branches(fields, path, scope, scope)
        return [RuleStep(_YesOrNo(fields, to_else, scope), place_of(path)), *steps]

    def text(self, words: "Wording") -> str:
        if words.player("by") is words.enemy:
            return f"if {words.enemy.does('agree')}, {words.branches('otherwise')}"
        offer = words.branches("if not", words.but(is_order=True))
        return (
            f"{words.own.who} may {offer}" if not words.is_order else f"if {words.own.does('wish')}, {offer}"
        )


class Choose(_Branching):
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
        if kind is Kind.ANY_CARDS:
            scope.report.error((*path, "from"), 'this is one card, so there is nothing to choose; see "may"')
        hidden_hand = Kind.CARDS if fields.get("by") == "opponent" else Kind.ENEMY_CARDS
        if kind is hidden_hand:
            cause = 'a hand is secret, so only its owner can choose from it; see "by"'
            scope.report.error((*path, "from"), cause)
        steps, to_else = _branches(fields, path, scope, _bind(fields.get("as", "chosen"), kind, path, scope))
        return [RuleStep(_PickOne(fields, to_else, scope, select, kind), place_of(path)), *steps]

    def text(self, words: "Wording") -> str:
        from gamebatch.games.gwentstone.wording.choices import choice_text

        return choice_text(words)

    def is_open_ended(self, words: "Wording") -> bool:
        from gamebatch.games.gwentstone.wording.choices import is_inline

        return not is_inline(words) or words.is_open(words.written["then"])


class _Asking(Question):
    """A step that asks a player, or jumps to "else" if there are no options."""

    def __init__(self, fields: Fields, to_else: int, scope: Scope) -> None:
        self.fields = fields
        self.scope = scope
        self.to_else = to_else

    def __call__(self, state: State, frame: Frame) -> None:
        if options := self.options(state, frame):
            ask(state, self.chooser(frame), options)
        else:
            frame.position += self.to_else

    def chooser(self, frame: Frame) -> int:
        return opponent_of(frame.owner) if self.fields.get("by") == "opponent" else frame.owner

    def prompt(self) -> str:
        from gamebatch.games.gwentstone.wording.prompts import prompt

        return prompt(WORDS, self.fields, self.scope)


class _YesOrNo(_Asking):
    option_type = str

    def options(self, state: State, frame: Frame) -> list[Any]:
        return ["yes", "no"]

    def answer(self, frame: Frame, option: Any) -> None:
        if option == "no":
            frame.position += self.to_else


class _PickOne(_Asking):
    def __init__(self, fields: Fields, to_else: int, scope: Scope, select: Selector, kind: Kind) -> None:
        super().__init__(fields, to_else, scope)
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
        # The history holds a card once for each time.
        return list(dict.fromkeys(options))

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
