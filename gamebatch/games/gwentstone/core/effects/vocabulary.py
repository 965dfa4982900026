"""What expressions in cards can ask about the game."""

from collections.abc import Callable
from typing import Any

from gamebatch.documents.expression_syntax import ExpressionError, Tree, parse
from gamebatch.documents.expressions import Evaluator, Typed, Vocabulary, compile_as, saturate
from gamebatch.documents.shapes import Deferred
from gamebatch.documents.text import Json, JsonPath, show, suggestion
from gamebatch.games.gwentstone.core.effects.groups import GROUPS, find_group
from gamebatch.games.gwentstone.core.effects.scope import Kind, Scope
from gamebatch.games.gwentstone.core.pieces import HERO_ROW
from gamebatch.games.gwentstone.core.state import Frame, State, opponent_of

EXPRESSION = Deferred("expression")
_MAX_NESTED_COUNTS = 2
_Stat = tuple[Callable[[Any], Any], type]
_CARD_STATS: dict[str, _Stat] = {
    "name": (lambda card: card.type.name, str),
    "mana": (lambda card: card.mana, int),
    "attack": (lambda card: card.stats.attack, int),
    "health": (lambda card: card.stats.health, int),
    "minion": (lambda card: card.type.is_minion, bool),
    "tank": (lambda card: card.type.tank, bool),
    "front": (lambda card: card.type.front, bool),
}
STATS: dict[Kind, dict[str, _Stat]] = {
    Kind.CARDS: _CARD_STATS,
    Kind.ENEMY_CARDS: _CARD_STATS,
    Kind.HEROES: {"name": (lambda hero: hero.name, str), "mana": (lambda hero: hero.defaults.mana, int)},
    Kind.UNITS: _CARD_STATS
    | {
        "mana": (lambda unit: unit.card.mana, int),
        "attack": (lambda unit: unit.attack, int),
        "health": (lambda unit: unit.health, int),
        "minion": (lambda unit: unit.row != HERO_ROW, bool),
        "frozen": (lambda unit: unit.frozen, bool),
        "spent": (lambda unit: unit.spent, bool),
    },
}
FACTS: dict[str, Typed] = {
    "round": (lambda state, frame: state.round, int),
    "amount": (lambda state, frame: frame.amount, int),
    "yourTurn": (lambda state, frame: state.turn == frame.owner, bool),
    "you.mana": (lambda state, frame: state.player(frame.owner).mana, int),
    "you.deck": (lambda state, frame: len(state.player(frame.owner).deck), int),
    "opponent.mana": (lambda state, frame: state.player(opponent_of(frame.owner)).mana, int),
    "opponent.deck": (lambda state, frame: len(state.player(opponent_of(frame.owner)).deck), int),
}


class CardVocabulary(Vocabulary):
    functions = ("count", "sum")

    def __init__(self, scope: Scope, depth: int = 0) -> None:
        self.scope = scope
        self.depth = depth

    def name(self, dotted: str) -> Typed:
        if dotted == "amount" and not self.scope.has_amount:
            raise ExpressionError('"amount" is known only to a trigger on "damaged"')
        if dotted in FACTS:
            return FACTS[dotted]
        group, _, stat = dotted.partition(".")
        if group not in self.scope.names and group not in GROUPS:
            known = [*FACTS, *(f"{name}.{stat}" for name in [*self.scope.names, *GROUPS] if stat)]
            raise ExpressionError(f"unknown name {show(dotted)}{suggestion(dotted, known)}")
        select, kind = find_group(group, self.scope)
        read, result = self._stat(kind, stat)
        nothing = result()

        def of_the_first(state: State, frame: Frame) -> Any:
            selected = select(state, frame)
            return read(selected[0]) if selected else nothing

        return of_the_first, result

    def _stat(self, kind: Kind, stat: str) -> _Stat:
        if stat in STATS[kind]:
            return STATS[kind][stat]
        counters = self.scope.counters if kind is Kind.UNITS else ()
        prefix, _, counter = stat.partition(".")
        if prefix == "counters" and counter in counters:
            return _counter_reader(counter), int
        known = [*STATS[kind], *(f"counters.{name}" for name in counters)]
        hint = suggestion(stat, known) or f"; known: {', '.join(known)}"
        raise ExpressionError(f"unknown stat {show(stat)}{hint}")

    def call(self, function: str, arguments: list[Tree]) -> Typed:
        if function not in self.functions:
            return super().call(function, arguments)
        if len(arguments) not in ((1, 2) if function == "count" else (2,)) or arguments[0][0] != "name":
            raise ExpressionError("write count(GROUP), count(GROUP, CONDITION) or sum(GROUP, AMOUNT)")
        if self.depth == _MAX_NESTED_COUNTS:
            raise ExpressionError(f"count and sum nest at most {_MAX_NESTED_COUNTS} deep")
        select, kind = find_group(arguments[0][1], self.scope)
        inner = CardVocabulary(self.scope.with_name("it", kind), self.depth + 1)
        # Without a condition, every member counts.
        tree = arguments[1] if len(arguments) == 2 else ["value", True]
        if function == "count":
            tree = ["if", tree, ["value", 1], ["value", 0]]
        term = compile_as(int, tree, inner)

        def total(state: State, frame: Frame) -> int:
            outer = frame.it
            result = sum([term(state, frame) for frame.it in select(state, frame)])
            frame.it = outer
            return saturate(result)

        return total, int


def _counter_reader(counter: str) -> Callable[[Any], int]:
    return lambda unit: unit.counters.get(counter, 0)


def read_expression(wanted: type, source: Json, path: JsonPath, scope: Scope) -> Evaluator:
    try:
        return compile_as(wanted, parse(source), CardVocabulary(scope))
    except ExpressionError as error:
        scope.report.error(path, str(error))
        return lambda state, frame: wanted()
