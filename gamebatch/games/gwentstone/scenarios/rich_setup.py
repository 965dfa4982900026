"""What a `setup` can also give in a game with the cards of section 10."""

from collections.abc import Iterator, Mapping
from typing import Any

from gamebatch.documents.records import Field, Fields, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import BOOLEAN, COUNT, PLAYER, Integer, ListOf, Name, Shape, text_or
from gamebatch.documents.text import Json, JsonPath, plural, show
from gamebatch.games.gwentstone.cards.kinds import HELD_KINDS
from gamebatch.games.gwentstone.effects.event_types import MOMENTS
from gamebatch.games.gwentstone.effects.lasting import KEYWORD_LIST
from gamebatch.games.gwentstone.engine.opening import PlacedMinion, WrittenPosition
from gamebatch.games.gwentstone.engine.pieces import NO_MARKS, Attachment, Card
from gamebatch.games.gwentstone.engine.programs import Lasting, Modifier
from gamebatch.games.gwentstone.engine.rules import MAX_EFFECTS, MAX_STAT, ROWS
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.state import ROW_OWNERS, opponent_of
from gamebatch.games.gwentstone.scenarios.card_shapes import CardList, CardShape, EditionEvidence, numbered

_AMOUNT = Integer(-MAX_STAT, MAX_STAT)
_AMOUNTS = ("attack", "health", "cost")
_TIMES = Field(Integer(1, MAX_STAT), "How many more times the moment at which it ends must come.")
_OWNER = Field(PLAYER, 'The player who attached it, who is its "you".')


def _written_buff(until: str | None) -> Lasting:
    """What a buff is that a position gives, and no card."""
    if until is None:
        return Lasting("", "setup", {})
    return Lasting("", f"setup/{until}", {"until": until}, MOMENTS[until])


# By their slots, for saved games.
WRITTEN_BUFFS = {buff.slot: buff for buff in map(_written_buff, (None, *MOMENTS))}


def _modifier(fields: Mapping[str, Any]) -> Modifier:
    attack, health, cost = (fields.get(key, 0) for key in _AMOUNTS)
    gains, loses = frozenset(fields.get("gains", ())), frozenset(fields.get("loses", ()))
    return Modifier(attack, health, cost, gains, loses)


class _BuffShape(Shape[Attachment]):
    """A buff whose owner is 0 unless it is given, since its minion is not known yet."""

    record = Record(
        {
            "attack": Field(_AMOUNT, "What it adds to attack."),
            "health": Field(_AMOUNT, "What it adds to health."),
            "gains": Field(KEYWORD_LIST, "The keywords that it gives."),
            "loses": Field(KEYWORD_LIST, "The keywords that it takes away."),
            "until": Field(Name("moment", MOMENTS), "When it ends. Default: never."),
            "times": _TIMES,
            "owner": _OWNER,
        },
        closed=True,
    )

    def schema(self) -> dict[str, Json]:
        return self.record.schema()

    def read(self, value: Json, path: JsonPath, report: Report) -> Attachment | None:
        errors = len(report.errors)
        fields = self.record.read(value, path, report)
        if fields is None or len(report.errors) > errors:
            return None
        modifier = _modifier(fields)
        if modifier == Modifier():
            report.error(path, 'this changes nothing; give "attack", "health", "gains" or "loses"')
        if "times" in fields and "until" not in fields:
            report.error((*path, "times"), '"times" needs "until"')
        lasting = _written_buff(fields.get("until"))
        return Attachment(lasting, fields.get("owner", 0), 0, modifier=modifier, times=fields.get("times", 1))


def _holder_of(lasting: Lasting) -> str:
    """What an effect is attached to: "player", "row" or "minion"."""
    if "target" in lasting.written:
        return "minion"
    to = lasting.written.get("to", "you")
    if to in ("you", "opponent"):
        return "player"
    return "row" if to == "row" else "minion"


class _EffectShape(Shape[Attachment]):
    """An effect on one kind of holder, named by its card. Its owner is 0 unless it is given."""

    def __init__(self, ruleset: Ruleset, holder: str) -> None:
        self.cards = ruleset.cards
        self.holder = holder
        self.names = Name("card", ruleset.cards)
        fields = {
            "card": Field(self.names, "The card that attaches it.", required=True),
            "which": Field(COUNT, "Which of the card's effects for such a holder it is, from 0."),
            "times": _TIMES,
            "owner": _OWNER,
        }
        self.record = Record(fields, closed=True)

    def schema(self) -> dict[str, Json]:
        return text_or(self.names.schema(), self.record.schema())

    def read(self, value: Json, path: JsonPath, report: Report) -> Attachment | None:
        errors = len(report.errors)
        fields: Fields | None
        if type(value) is str:
            fields = {"card": self.names.read(value, path, report)}
        else:
            fields = self.record.read(value, path, report)
        if fields is None or len(report.errors) > errors:
            return None
        lasting = self._lasting(fields, path, report)
        if lasting is None:
            return None
        name, written = show(fields["card"]), lasting.written
        is_buff = "target" in written and not lasting.role
        times = fields.get("times", written.get("times", 1))
        if is_buff and any(type(written.get(key, 0)) is not int for key in _AMOUNTS):
            report.error(path, f'{name} works out its amounts when it is used; give them under "buffs"')
        elif "times" in fields and lasting.until is None:
            report.error((*path, "times"), f'the effect of {name} never ends, so it has no "times"')
        elif type(times) is not int:
            report.error(path, f'{name} works out how long its effect lasts; give "times"')
        else:
            modifier = _modifier(written) if is_buff else None
            return Attachment(lasting, fields.get("owner", 0), 0, modifier=modifier, times=max(1, times))
        return None

    def _lasting(self, fields: Fields, path: JsonPath, report: Report) -> Lasting | None:
        card = self.cards[fields["card"]]
        # The first of a secret or a rule is that itself.
        lastings = card.lastings[1:] if card.kind in ("secret", "rule") else card.lastings
        fitting = [lasting for lasting in lastings if _holder_of(lasting) == self.holder]
        name, count = show(card.name), plural(len(fitting), "effect")
        if not fitting:
            hint = f"; its effect goes on a {_holder_of(lastings[0])}" if lastings else ""
            if card.kind == "secret":
                hint = '; a secret that is set goes under "secrets"'
            report.error(path, f"{name} attaches no effect to a {self.holder}{hint}")
        elif fields.get("which", 0) >= len(fitting) or (len(fitting) > 1 and "which" not in fields):
            report.error(path, f'{name} has {count} for a {self.holder}; "which" picks one, counted from 0')
        else:
            which: int = fields.get("which", 0)
            return fitting[which]
        return None


def minion_fields(ruleset: Ruleset) -> dict[str, Field]:
    return {
        "wounds": Field(COUNT, "The damage that it has taken, which can be healed."),
        "silenced": Field(BOOLEAN, "The minion has lost its text."),
        "attacks": Field(COUNT, "How many attacks it has made in all."),
        "attacksThisTurn": Field(Integer(0, 2), "How many attacks it has made this turn."),
        "buffs": Field(ListOf(_BuffShape(), most=MAX_EFFECTS), "The modifiers that are attached to it."),
        "effects": Field(
            ListOf(_EffectShape(ruleset, "minion"), most=MAX_EFFECTS), "The effects that are attached to it."
        ),
    }


def position_fields(ruleset: Ruleset, evidence: EditionEvidence) -> dict[str, Field]:
    buried = CardList(CardShape(ruleset, evidence, HELD_KINDS, "in a graveyard"))
    secrets = CardList(CardShape(ruleset, evidence, ("secret",), "set as a secret"), most=MAX_EFFECTS)
    on_player, on_row = (ListOf(_EffectShape(ruleset, on), most=MAX_EFFECTS) for on in ("player", "row"))
    pair = "player one's, then player two's."
    return {
        "graveyards": Field(ListOf(buried, 2, 2), f"The graveyards, oldest card first: {pair}"),
        "secrets": Field(ListOf(secrets, 2, 2), f"The secrets that are set: {pair}"),
        "playerEffects": Field(ListOf(on_player, 2, 2), f"The effects on the players: {pair}"),
        "rowEffects": Field(ListOf(on_row, ROWS, ROWS), "The effects on the four rows, row 0 first."),
    }


def completed(
    position: WrittenPosition, fields: Fields, ruleset: Ruleset, path: JsonPath, report: Report
) -> WrittenPosition:
    """The position with what the keys of this module add to it."""
    written = [minion.fields for row in fields.get("table", []) for minion in row]
    minions, attached = [], []
    for placed, own in zip(position.minions, written, strict=True):
        minions.append(_marked(placed, own, (*path, "table", placed.row), report))
        for effect in (*own.get("buffs", ()), *own.get("effects", ())):
            attached.append(_owned(effect, ROW_OWNERS[placed.row], ruleset)._replace(card=placed.card))
    one, two = (
        tuple(numbered(cards, f"p{player}.graveyard"))
        for player, cards in enumerate(fields.get("graveyards", [[], []]), 1)
    )
    attached += _on_rows_and_players(fields, ruleset)
    return position._replace(minions=minions, graveyards=(one, two), attached=tuple(attached))


def _marked(placed: PlacedMinion, own: Mapping[str, Any], path: JsonPath, report: Report) -> PlacedMinion:
    name = show(placed.card.type.name)
    this_turn = own.get("attacksThisTurn", 0)
    attacks = own.get("attacks", this_turn)
    if attacks < this_turn:
        report.error(path, f'{name} has more "attacksThisTurn" than "attacks", which counts them too')
    if this_turn and "spent" in own:
        report.error(path, f'"attacksThisTurn" decides whether {name} is spent; leave "spent" out')
    if own.get("wounds", 0) >= placed.card.stats.health:
        report.error(path, f'"wounds" leave {name} with no health; its card has {placed.card.stats.health}')
    is_silenced = own.get("silenced", False)
    return placed._replace(
        counters={} if is_silenced and "counters" not in own else placed.counters,
        wounds=own.get("wounds", 0),
        is_silenced=is_silenced,
        marks=NO_MARKS._replace(attacks=attacks, attacks_this_turn=this_turn),
    )


def _on_rows_and_players(fields: Fields, ruleset: Ruleset) -> Iterator[Attachment]:
    for row, effects in enumerate(fields.get("rowEffects", [])):
        yield from (_owned(effect, ROW_OWNERS[row], ruleset)._replace(row=row) for effect in effects)
    for player, effects in enumerate(fields.get("playerEffects", []), 1):
        yield from (_owned(effect, player, ruleset)._replace(player=player) for effect in effects)
    for player, secrets in enumerate(fields.get("secrets", []), 1):
        yield from (_set(card, player) for card in numbered(secrets, f"p{player}.secret"))


def _set(secret: Card, player: int) -> Attachment:
    return Attachment(secret.type.lastings[0], player, 0, player=player, secret=secret, paid=secret.mana)


def _owned(effect: Attachment, side: int, ruleset: Ruleset) -> Attachment:
    """An effect on this player's side is theirs, unless its card puts it on enemies."""
    if effect.owner:
        return effect
    lasting = effect.lasting
    if not lasting.card:
        is_hostile = False
    elif _holder_of(lasting) == "player":
        is_hostile = lasting.written.get("to") == "opponent"
    else:
        is_hostile = ruleset.cards[lasting.card].aims_at_enemies
    return effect._replace(owner=opponent_of(side) if is_hostile else side)
