"""How an effect reads the game: expressions give values, and selectors give cards and units.

A selector is a group, narrowed by a condition, an extreme or chance.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from gamebatch.documents.expressions import (
    Conditional,
    Constant,
    Evaluator,
    Expression,
    ExpressionError,
    Typed,
    Variable,
    Vocabulary,
    compile_as,
    parse,
    saturate,
)
from gamebatch.documents.records import Field, Record
from gamebatch.documents.shapes import Deferred, Integer, expected
from gamebatch.documents.text import Json, JsonPath, show, suggestion, suggestion_or_list
from gamebatch.games.gwentstone.effects.event_types import ONLY_COUNTED
from gamebatch.games.gwentstone.effects.scope import GROUPS, Kind, Scope, Selector, find_group, history_parts
from gamebatch.games.gwentstone.engine.events import announce, knowers_of
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, Card, Unit
from gamebatch.games.gwentstone.engine.rules import KEYWORDS, TANK
from gamebatch.games.gwentstone.engine.shuffle import pick_below
from gamebatch.games.gwentstone.engine.state import Frame, State, opponent_of

EXPRESSION = Deferred("expression")
SELECTOR = Deferred("selector")
NARROWING = Record(
    {
        "from": Field(SELECTOR, "The group to start from.", required=True),
        "where": Field(EXPRESSION, "Keep those for which this condition on `it` holds."),
        "most": Field(EXPRESSION, "Keep the one for which this amount is highest; the first on a tie."),
        "least": Field(EXPRESSION, "Keep the one for which this amount is lowest; the first on a tie."),
        "first": Field(Integer(1), "Keep this many from the start: the top of a deck, or the leftmost."),
        "last": Field(
            Integer(1), "Keep this many from the end: the newest of a graveyard, or the rightmost."
        ),
        "random": Field(Integer(1), "Keep this many, picked by the game's seed."),
    },
    closed=True,
)
_MAX_NESTED_COUNTS = 2


class Stat(NamedTuple):
    """Something that an expression can read from a member of a group, as in `target.health`."""

    read: Callable[[Any], int | bool | str]
    type: type


class Fact(NamedTuple):
    """Something that an expression can read from the game."""

    read: Callable[[State, Frame], int | bool]
    type: type


def _keyword_stat(keyword: str) -> Stat:
    return Stat(lambda unit: keyword in unit.keywords, bool)


def _printed_keyword_stat(keyword: str) -> Stat:
    return Stat(lambda card: keyword in card.type.keywords, bool)


def _identity(selected: list[Any]) -> object:
    """What `==` compares of a selection: its first member. An empty one equals nothing."""
    if not selected:
        return object()
    return selected[0].entered if isinstance(selected[0], Unit) else selected[0]


_CARD_STATS = {
    "name": Stat(lambda card: card.type.name, str),
    "mana": Stat(lambda card: card.mana, int),
    "attack": Stat(lambda card: card.stats.attack, int),
    "health": Stat(lambda card: card.stats.health, int),
    "minion": Stat(lambda card: card.type.is_minion, bool),
    "tank": Stat(lambda card: card.type.tank, bool),
    "front": Stat(lambda card: card.type.front, bool),
    "kind": Stat(lambda card: card.type.kind, str),
    **{keyword: _printed_keyword_stat(keyword) for keyword in KEYWORDS if keyword != TANK},
}
_UNIT_STATS = _CARD_STATS | {
    "mana": Stat(lambda unit: unit.card.mana, int),
    "attack": Stat(lambda unit: unit.attack, int),
    "health": Stat(lambda unit: unit.health, int),
    "minion": Stat(lambda unit: unit.row != HERO_ROW, bool),
    "frozen": Stat(lambda unit: unit.frozen, bool),
    "spent": Stat(lambda unit: unit.spent, bool),
    "tank": Stat(lambda unit: unit.tank, bool),
    "row": Stat(lambda unit: unit.row, int),
    "inFront": Stat(lambda unit: unit.row in (1, 2), bool),
    "wounds": Stat(lambda unit: max(0, unit.card.stats.health - unit.base("health")), int),
    "attacks": Stat(lambda unit: unit.marks.attacks, int),
    **{keyword: _keyword_stat(keyword) for keyword in KEYWORDS if keyword != TANK},
}
# These are kept up, or saved, only in a game with rich cards.
_RICH_STATS = ("wounds", "attacks")
STATS = {
    Kind.CARDS: _CARD_STATS,
    Kind.ENEMY_CARDS: _CARD_STATS,
    Kind.DECK_CARDS: _CARD_STATS,
    Kind.BURIED_CARDS: _CARD_STATS,
    Kind.POOL_CARDS: _CARD_STATS,
    Kind.ANY_CARDS: _CARD_STATS,
    Kind.PAST: _CARD_STATS | {"amount": Stat(lambda past: past.amount, int)},
    Kind.HEROES: {
        "name": Stat(lambda hero: hero.name, str),
        "mana": Stat(lambda hero: hero.defaults.mana, int),
    },
    Kind.UNITS: _UNIT_STATS,
}
FACTS = {
    "round": Fact(lambda state, frame: state.round, int),
    "amount": Fact(lambda state, frame: frame.amount, int),
    "thisRow": Fact(lambda state, frame: frame.unit.row if frame.unit and frame.row < 0 else frame.row, int),
    "yourTurn": Fact(lambda state, frame: state.turn == frame.owner, bool),
    "you.mana": Fact(lambda state, frame: state.player(frame.owner).mana, int),
    "you.deck": Fact(lambda state, frame: len(state.player(frame.owner).deck), int),
    "opponent.mana": Fact(lambda state, frame: state.player(opponent_of(frame.owner)).mana, int),
    "opponent.deck": Fact(lambda state, frame: len(state.player(opponent_of(frame.owner)).deck), int),
}


class CardVocabulary(Vocabulary):
    """The names and functions of expressions in cards."""

    functions = ("count", "sum")

    def __init__(self, scope: Scope, depth: int = 0) -> None:
        self.scope = scope
        self.depth = depth

    def name(self, dotted: str) -> Typed:
        if dotted == "amount" and not self.scope.has_amount:
            raise ExpressionError(
                '"amount" is known only to a trigger on "damaged", or another event with a size'
            )
        if dotted in FACTS:
            return FACTS[dotted].read, FACTS[dotted].type
        if history_parts(dotted):
            raise ExpressionError(f"{show(dotted)} is a group; write count({dotted})")
        group, _, stat = dotted.partition(".")
        if group == "it" and group not in self.scope.names:
            raise ExpressionError(
                '"it" is known only in a selector, a modifier, count and sum; '
                'to work out an amount for each target, use "forEach" and "each"'
            )
        if group not in self.scope.names and group not in GROUPS:
            known = [*FACTS, *(f"{name}.{stat}" if stat else name for name in [*self.scope.names, *GROUPS])]
            raise ExpressionError(f"unknown name {show(dotted)}{suggestion_or_list(dotted, known)}")
        select, kind = find_group(group, self.scope)
        if not stat:
            return (lambda state, frame: _identity(select(state, frame))), object
        read, result = self._stat(kind, stat)
        nothing = result()

        def of_the_first(state: State, frame: Frame) -> Any:
            selected = select(state, frame)
            return read(selected[0]) if selected else nothing

        return of_the_first, result

    def _stat(self, kind: Kind, stat: str) -> Stat:
        self.scope.usage.needs(10 if stat in _RICH_STATS else 9)
        if stat in STATS[kind]:
            return STATS[kind][stat]
        counters = self.scope.counters if kind is Kind.UNITS else ()
        prefix, _, counter = stat.partition(".")
        if prefix == "counters" and counter in counters:
            return Stat(lambda unit: unit.counters.get(counter, 0), int)
        if prefix == "tags" and counter and kind is not Kind.HEROES:
            return Stat(lambda card: counter in card.type.tags, bool)
        known = [*STATS[kind], *(f"counters.{name}" for name in counters)]
        hint = suggestion(stat, known) or f"; known: {', '.join(known)}"
        raise ExpressionError(f"unknown stat {show(stat)}{hint}")

    def call(self, function: str, arguments: list[Expression]) -> Typed:
        if function not in self.functions:
            return super().call(function, arguments)
        term: Expression
        match function, arguments:
            case "count", [Variable(group)]:
                term = Constant(1)
            case "count", [Variable(group), condition]:
                term = Conditional(condition, Constant(1), Constant(0))
            case "sum", [Variable(group), amount]:
                term = amount
            case _:
                raise ExpressionError("write count(GROUP), count(GROUP, CONDITION) or sum(GROUP, AMOUNT)")
        return self._sum(group, term), int

    def _sum(self, group: str, term: Expression) -> Evaluator:
        if self.depth == _MAX_NESTED_COUNTS:
            raise ExpressionError(f"count and sum nest at most {_MAX_NESTED_COUNTS} deep")
        select, kind = find_group(group, self.scope)
        inner = CardVocabulary(self.scope.with_name("it", kind), self.depth + 1)
        evaluate = compile_as(int, term, inner)
        if kind is Kind.PAST:
            if ".drawn." in group and not isinstance(term, Constant):
                raise ExpressionError("cards that were drawn are hidden, so the history only counts them")
            once = evaluate

            def evaluate(state: State, frame: Frame) -> Any:
                return frame.it.times * once(state, frame)

        def total(state: State, frame: Frame) -> int:
            outer = frame.it
            result = sum([evaluate(state, frame) for frame.it in select(state, frame)])
            frame.it = outer
            return saturate(result)

        return total


def read_expression(wanted: type, source: Json, path: JsonPath, scope: Scope) -> Evaluator:
    """Compile an expression of the type `wanted`, or report what is wrong with it."""
    try:
        return compile_as(wanted, parse(source), CardVocabulary(scope))
    except ExpressionError as error:
        scope.report.error(path, str(error))
        return lambda state, frame: wanted()


def read_selector(source: Json, path: JsonPath, scope: Scope) -> tuple[Selector, Kind | None]:
    """Compile a selector. Return it and what it holds, which is None after an error."""
    select, kind = _group_or_selector(source, path, scope)
    return (_each_time(select), Kind.POOL_CARDS) if kind is Kind.PAST else (select, kind)


def _group_or_selector(source: Json, path: JsonPath, scope: Scope) -> tuple[Selector, Kind | None]:
    if type(source) is str:
        if (past := history_parts(source)) and past[1] in ONLY_COUNTED:
            scope.report.error(path, f"{show(source)} holds no cards, so it can only be counted")
        try:
            return find_group(source, scope)
        except ExpressionError as error:
            scope.report.error(path, str(error))
    elif type(source) is not dict:
        expected("a selector's name or an object", source, path, scope.report)
    elif "from" in (fields := NARROWING.read(source, path, scope.report) or {}):
        select, kind = _group_or_selector(fields["from"], (*path, "from"), scope)
        if kind is not None:
            narrowed = _narrowed(select, fields, path, scope.with_name("it", kind))
            return narrowed, Kind.POOL_CARDS if kind is Kind.PAST else kind
    return (lambda state, frame: []), None


def _narrowed(select: Selector, fields: dict[str, Json], path: JsonPath, scope: Scope) -> Selector:
    if "where" in fields:
        select = _filtered(select, read_expression(bool, fields["where"], (*path, "where"), scope))
    if scope.names["it"] is Kind.PAST:
        select = _each_time(select)
        if "first" in fields or fields.get("last", 1) > 1:
            scope.report.error(path, 'the history keeps equal cards together, so it knows only "last": 1')
    if "most" in fields and "least" in fields:
        scope.report.error(path, 'give "most" or "least", not both')
    for key, pick in (("most", max), ("least", min)):
        if key in fields:
            select = _extreme(select, pick, read_expression(int, fields[key], (*path, key), scope))
    if "first" in fields:
        select = _sliced(select, slice(fields["first"]))
    if "last" in fields:
        select = _sliced(select, slice(-fields["last"], None))
    if "random" in fields and scope.is_aura:
        scope.report.error((*path, "random"), "an aura holds all the time, so it cannot pick at random")
    return _at_random(select, fields["random"]) if "random" in fields else select


def _each_time(select: Selector) -> Selector:
    """A card of the history as often as it is there. Heroes and secrets cannot be selected."""

    def each_time(state: State, frame: Frame) -> list[Any]:
        cards = []
        for past in select(state, frame):
            cards += [past] * past.times if past.type.name and past.type.kind != "hero" else []
        return cards

    return each_time


def _sliced(select: Selector, part: slice) -> Selector:
    return lambda state, frame: select(state, frame)[part]


def _filtered(select: Selector, holds: Evaluator) -> Selector:
    return lambda state, frame: [frame.it for frame.it in select(state, frame) if holds(state, frame)]


def _at_random(select: Selector, count: int) -> Selector:
    def at_random(state: State, frame: Frame) -> list[Any]:
        pool = list(select(state, frame))
        picked = []
        for _ in range(min(count, len(pool))):
            state.generator, index = pick_below(state.generator, len(pool))
            picked.append(pool.pop(index))
        return picked

    return at_random


def _extreme(select: Selector, pick: Callable[[list[int]], int], measure: Evaluator) -> Selector:
    def extreme(state: State, frame: Frame) -> list[Any]:
        candidates = select(state, frame)
        if len(candidates) < 2:
            return candidates
        scores = [measure(state, frame) for frame.it in candidates]
        best = pick(scores)
        if state.observed and scores.count(best) > 1 and not frame.is_hidden:
            seen_by = _seen_by(state, candidates)
            announce(state, "tied", frame.program.rule, frame.owner, count=scores.count(best), **seen_by)
        return [candidates[scores.index(best)]]

    return extreme


def _seen_by(state: State, candidates: list[Any]) -> dict[str, Json]:
    """A tie among hidden cards is told only to a player who knows them all."""
    known = (knowers_of(state, card) for card in candidates if isinstance(card, Card))
    knowers = [set(players) for players in known if players is not None]
    return {"seenBy": sorted(set.intersection(*knowers))} if knowers else {}
