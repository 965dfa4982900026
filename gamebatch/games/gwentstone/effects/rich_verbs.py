"""The verbs of section 10 that act once: on zones, on wounds, and on an event that has yet to happen."""

from typing import TYPE_CHECKING

from gamebatch.documents.expressions import Evaluator
from gamebatch.documents.shapes import Name
from gamebatch.documents.text import Json, JsonPath
from gamebatch.games.gwentstone.effects.scope import Kind, NamedCard, Scope, is_group
from gamebatch.games.gwentstone.effects.selectors import SELECTOR, read_selector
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
from gamebatch.games.gwentstone.engine.programs import HOUSE_RULE, Steps
from gamebatch.games.gwentstone.engine.state import Frame, Player, State, opponent_of

if TYPE_CHECKING:
    from gamebatch.games.gwentstone.wording.effects import Wording

# One step makes at most this many cards, so that no effect fills the memory.
_MOST_MADE = 100
# For each place, the verb and the preposition that rules text has for it, and what it is called.
_PLACES = {
    "table": ("put", "onto", "side of the table"),
    "frontrow": ("put", "into", "front row"),
    "backrow": ("put", "into", "back row"),
    "otherrow": ("move", "to", "other row"),
    "hand": ("put", "into", "hand"),
    "deck": ("shuffle", "into", "deck"),
    "decktop": ("put", "on top of", "deck"),
    "deckbottom": ("put", "at the bottom of", "deck"),
    "graveyard": ("put", "into", "graveyard"),
}
_OWN_GROUPS = ("hand", "deck", "graveyard", "deadMinions", "self", "friendlyMinions", "otherFriendlyMinions")
_ENEMY_ZONES = ("enemyHand", "enemyDeck", "enemyGraveyard", "enemyDeadMinions")


def _receiver(side: str, path: JsonPath, scope: Scope) -> Evaluator:
    return (lambda state, frame: None) if side == "owner" else PLAYER.compile(side, path, scope)


def _models(source: Json, path: JsonPath, scope: Scope) -> Evaluator:
    """A selector, or the name of a card."""
    if type(source) is str and source not in scope.names and not is_group(source):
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
_RECEIVER = ParameterType(Name("player", ("you", "opponent", "owner")), _receiver)


class RichVerb(Verb):
    section = 10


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

    def text(self, words: "Wording") -> str:
        group, to, whose = words.group_of(words.written["card"]), words.keyword("to"), "its owner's"
        if words.keyword("player") != "owner":
            whose = words.player().whose
        elif group in (*_OWN_GROUPS, *_ENEMY_ZONES):
            whose = (words.own if group in _OWN_GROUPS else words.enemy).whose
        verb, preposition, place = _PLACES[to]
        is_buried = "raveyard" in group or "eadMinions" in group
        is_in_play = not is_buried and not group.lower().endswith(("hand", "deck"))
        if (to == "hand" and (is_buried or is_in_play)) or (to == "table" and is_buried):
            verb, preposition = "return", "to"
        stays = words.keyword("player") == "owner" or (whose == words.own.whose and group in _OWN_GROUPS)
        there = {"table": "the table", "otherrow": "its other row"}.get(to) if stays else None
        return f"{verb} {words.selector('card', 'from')} {preposition} {there or f'{whose} {place}'}"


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

    def text(self, words: "Wording") -> str:
        to, side, is_named = words.keyword("to"), words.player(), words.is_card_name("card")
        verb, preposition, place = ("add", "to", "hand") if to == "hand" else _PLACES[to]
        there = f" {preposition} {side.whose} {place}"
        if to == "table":
            verb, there = "summon", "" if side.who == "you" else f" for {side.who}"
        if is_named:
            return f"{verb} {words.quantity('amount', words.written['card'], True, there)}"
        if words.group_of(words.written["card"]) == "allCards" and words.written["amount"] == 1:
            return f"{verb} {words.selector('card')}{there}"
        return f"{verb} {words.quantity('amount', 'copy', True, ' of ' + words.selector('card') + there)}"


class Transform(RichVerb):
    name = "transform"
    description = "Turn minions into another minion, as that is printed. They do not die."
    parameters = (Parameter("target", UNITS), Parameter("into", _MODELS))

    def perform(self, state: State, frame: Frame, targets: list[Unit], models: list[Unit | Card]) -> None:
        for minion in targets if models else ():
            zones.transform(state, minion, models[0], frame.program.rule)

    def text(self, words: "Wording") -> str:
        from gamebatch.games.gwentstone.wording.nouns import article

        target = words.selector("target")
        into = article(words.written["into"]) if words.is_card_name("into") else words.selector("into")
        return f"transform {target} into {into}"


class Heal(RichVerb):
    name = "heal"
    description = "Give back health, up to what the card says."
    parameters = (Parameter("target", UNITS), Parameter("amount", NUMBER))

    def perform(self, state: State, frame: Frame, targets: list[Unit], amount: int) -> None:
        for unit in targets:
            table.heal(state, unit, amount, frame.program.rule, frame.unit)

    def text(self, words: "Wording") -> str:
        return f"restore {words.quantity('amount', 'health', amid=' to ' + words.selector('target'))}"


class Silence(RichVerb):
    name = "silence"
    description = "Take away minions' text, counters, attached effects and gained stats."
    parameters = (Parameter("target", UNITS),)

    def perform(self, state: State, frame: Frame, targets: list[Unit]) -> None:
        for minion in targets:
            table.silence(state, minion, frame.program.rule, frame.unit)

    def text(self, words: "Wording") -> str:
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
            end_attachments(
                state, lambda each: each.player == player and each.lasting.role != HOUSE_RULE, rule
            )

    def text(self, words: "Wording") -> str:
        holder = words.keyword("from")
        if holder in ("row", "rows"):
            return f"end the effects on {words.names['row'].mention() if holder == 'row' else 'every row'}"
        return f"end {words.player('from').whose} secrets and the effects on {words.player('from').who}"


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

    def text(self, words: "Wording") -> str:
        from gamebatch.games.gwentstone.wording.events import PHRASES

        return PHRASES[words.event].cancel


class Change(RichVerb):
    name = "change"
    description = "Change the amount of the event that this trigger comes before."
    parameters = (Parameter("amount", NUMBER),)

    def compile(self, fields: Fields, path: JsonPath, scope: Scope) -> Steps:
        if scope.before is None or not scope.has_amount:
            scope.report.error(
                path,
                'only a trigger before an event with a size, such as "wouldBeDamaged", can change an amount',
            )
        return super().compile(fields, path, scope)

    def perform(self, state: State, frame: Frame, amount: int) -> None:
        frame.amount = max(0, amount)

    def text(self, words: "Wording") -> str:
        from gamebatch.games.gwentstone.wording.events import change_text

        return change_text(words)
