"""The verbs of section 10 that act once: on zones, on wounds, and on an event that has yet to happen."""

from gamebatch.documents.expressions import Evaluator
from gamebatch.documents.shapes import Name
from gamebatch.documents.text import Json, JsonPath
from gamebatch.games.gwentstone.effects.scope import GROUPS, Kind, NamedCard, Scope
from gamebatch.games.gwentstone.effects.selectors import SELECTOR, read_selector
from gamebatch.games.gwentstone.effects.wording import Wording
from gamebatch.games.gwentstone.effects.words import (
    NUMBER,
    PIECES,
    PLAYER,
    UNITS,
    Fields,
    Parameter,
    ParameterType,
    Verb,
)
from gamebatch.games.gwentstone.engine import table, zones
from gamebatch.games.gwentstone.engine.events import end_attachments
from gamebatch.games.gwentstone.engine.pieces import Card, Unit
from gamebatch.games.gwentstone.engine.programs import Steps
from gamebatch.games.gwentstone.engine.state import Frame, Player, State, opponent_of

# One step makes at most this many cards, so that no effect fills the memory.
_MOST_MADE = 100
_PLACES = {
    "table": "onto {} side of the table",
    "frontRow": "into {} front row",
    "backRow": "into {} back row",
    "otherRow": "into {} other row",
    "hand": "into {} hand",
    "deck": "at random into {} deck",
    "deckTop": "on top of {} deck",
    "deckBottom": "at the bottom of {} deck",
    "graveyard": "into {} graveyard",
}
_WHOSE = {"you": "your", "opponent": "the opponent's", "owner": "its owner's"}


def _receiver(side: str, path: JsonPath, scope: Scope) -> Evaluator:
    return (lambda state, frame: None) if side == "owner" else PLAYER.compile(side, path, scope)


def _models(source: Json, path: JsonPath, scope: Scope) -> Evaluator:
    """A selector, or the name of a card."""
    if type(source) is str and source not in scope.names and source not in GROUPS:
        scope.named_cards.append(NamedCard("card", source, path))
        return lambda state, frame: [
            Card("", state.ruleset.cards[source], state.ruleset.cards[source].defaults)
        ]
    select, kind = read_selector(source, path, scope)
    if kind is Kind.HEROES:
        scope.report.error(path, f"expected cards or minions, but this selects {kind.value}")
    return select


_MODELS = ParameterType(SELECTOR, _models)
_ZONE = ParameterType(Name("zone", zones.DESTINATIONS), lambda zone, path, scope: lambda state, frame: zone)
_RECEIVER = ParameterType(Name("player", _WHOSE), _receiver)


def _place_text(words: Wording) -> str:
    place = next(text for name, text in _PLACES.items() if name.lower() == words.keyword("to"))
    return place.format(_WHOSE[words.keyword("player")])


class RichVerb(Verb):
    is_rich = True


class Move(RichVerb):
    name = "move"
    description = (
        "Move minions or cards to another zone or row. One that leaves the table is as printed again."
    )
    parameters = (Parameter("card", PIECES), Parameter("to", _ZONE), Parameter("player", _RECEIVER, "owner"))

    def perform(
        self, state: State, frame: Frame, items: list[Unit | Card], to: str, player: Player | None
    ) -> None:
        for item in items:
            zones.move(state, item, to, player, frame.program.rule)

    def text(self, words: Wording) -> str:
        return f"put {words.selector('card')} {_place_text(words)}"


class Create(RichVerb):
    name = "create"
    description = "Make new cards: by name, or copies of minions or cards."
    parameters = (
        Parameter("card", _MODELS),
        Parameter("to", _ZONE, "table"),
        Parameter("amount", NUMBER, 1),
        Parameter("player", PLAYER, "you"),
    )

    def perform(
        self, state: State, frame: Frame, models: list[Unit | Card], to: str, amount: int, player: Player
    ) -> None:
        for model in [model for model in models for _ in range(min(amount, _MOST_MADE))][:_MOST_MADE]:
            zones.create(state, model, to, player, frame.program.rule)

    def text(self, words: Wording) -> str:
        copies = "a copy" if words.written["amount"] == 1 else words.quantity("amount", "copies")
        return f"put {copies} of {words.card('card')} {_place_text(words)}"


class Transform(RichVerb):
    name = "transform"
    description = "Turn minions into another minion, as that is printed. They do not die."
    parameters = (Parameter("target", UNITS), Parameter("into", _MODELS))

    def perform(self, state: State, frame: Frame, targets: list[Unit], models: list[Unit | Card]) -> None:
        for minion in targets if models else ():
            zones.transform(state, minion, models[0], frame.program.rule)

    def text(self, words: Wording) -> str:
        return f"transform {words.selector('target')} into {words.card('into')}"


class Heal(RichVerb):
    name = "heal"
    description = "Give back health, up to what the card says."
    parameters = (Parameter("target", UNITS), Parameter("amount", NUMBER))

    def perform(self, state: State, frame: Frame, targets: list[Unit], amount: int) -> None:
        for unit in targets:
            table.heal(state, unit, amount, frame.program.rule, frame.unit)

    def text(self, words: Wording) -> str:
        return f"restore {words.quantity('amount', 'health')} to {words.selector('target')}"


class Silence(RichVerb):
    name = "silence"
    description = "Take away minions' text, counters, attached effects and gained stats."
    parameters = (Parameter("target", UNITS),)

    def perform(self, state: State, frame: Frame, targets: list[Unit]) -> None:
        for minion in targets:
            table.silence(state, minion, frame.program.rule, frame.unit)

    def text(self, words: Wording) -> str:
        return f"silence {words.selector('target')}"


class Dispel(RichVerb):
    name = "dispel"
    description = "End the effects that are attached to the rows, or a player's secrets and other effects."
    parameters = (
        Parameter("from", ParameterType(Name("holder", ("row", "rows", "you", "opponent")), _ZONE.compile)),
    )

    def compile(self, fields: Fields, path: JsonPath, scope: Scope) -> Steps:
        if fields["from"] == "row" and not scope.has_row:
            scope.report.error((*path, "from"), '"row" is known only to an ability that is aimed at a row')
        return super().compile(fields, path, scope)

    def perform(self, state: State, frame: Frame, holder: str) -> None:
        rule = frame.program.rule
        if holder in ("row", "rows"):
            end_attachments(
                state, lambda each: each.row == frame.row if holder == "row" else each.row >= 0, rule
            )
        else:
            player = frame.owner if holder == "you" else opponent_of(frame.owner)
            end_attachments(state, lambda each: each.player == player, rule)

    def text(self, words: Wording) -> str:
        holders = {"row": "the row", "rows": "every row", "you": "you", "opponent": "the opponent"}
        return f"end the effects on {holders[words.keyword('from')]}"


class Cancel(RichVerb):
    name = "cancel"
    description = "Stop the event that this trigger comes before."
    parameters = ()

    def compile(self, fields: Fields, path: JsonPath, scope: Scope) -> Steps:
        if scope.before is None:
            scope.report.error(path, 'only a trigger before the fact, such as on "wouldDie", can cancel')
        return super().compile(fields, path, scope)

    def perform(self, state: State, frame: Frame) -> None:
        frame.is_cancelled = True

    def text(self, words: Wording) -> str:
        return "prevent that"


class Change(RichVerb):
    name = "change"
    description = "Change the amount of the damage that this trigger comes before."
    parameters = (Parameter("amount", NUMBER),)

    def compile(self, fields: Fields, path: JsonPath, scope: Scope) -> Steps:
        if scope.before is None or not scope.has_amount:
            scope.report.error(path, 'only a trigger on "wouldBeDamaged" can change an amount')
        return super().compile(fields, path, scope)

    def perform(self, state: State, frame: Frame, amount: int) -> None:
        frame.amount = max(0, amount)

    def text(self, words: Wording) -> str:
        return f"make that {words.quantity('amount', 'damage')} instead"
