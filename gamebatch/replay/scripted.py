"""Commands that give an argument by a name, or have an expectation. Only playing can settle those."""

from typing import Any

from gamebatch.documents.records import Field, Fields, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import BOOLEAN, TEXT, Shape, expected, whole_number
from gamebatch.documents.text import Json, JsonPath, fold
from gamebatch.kit.actions import Action
from gamebatch.kit.game import Naming, NoMatchError, Reader
from gamebatch.kit.state import Outcome, State
from gamebatch.replay.patterns import FORMS
from gamebatch.replay.verdicts import written_winner

_A_PATTERN = {"$ref": "#/definitions/pattern"}
# For the root of any schema that has commands in it.
DEFINITIONS = {
    "pattern": {
        "properties": {form: {"allOf": [_A_PATTERN], **schema} for form, schema in FORMS.items()},
        "additionalProperties": _A_PATTERN,
        "items": _A_PATTERN,
    }
}


class _Winner(Shape[Json]):
    def __init__(self, most_players: int) -> None:
        self.players = range(1, most_players + 1)

    def read(self, value: Json, path: JsonPath, report: Report) -> Json:
        if type(value) is list and value and all(whole_number(each) in self.players for each in value):
            return written_winner(Outcome.shared(whole_number(each) or 0 for each in value))
        if type(value) is str and fold(value) == "draw":
            return "draw"
        if (player := whole_number(value)) in self.players:
            return player
        expected(f'{", ".join(map(str, self.players))}, a list of those, "draw" or null', value, path, report)
        return None

    def schema(self) -> dict[str, Json]:
        several = {"type": "array", "items": {"enum": list(self.players)}, "minItems": 1}
        return {"anyOf": [{"enum": [*self.players, "draw", None]}, several]}


class _Expect(Record):
    """An object of which at least one key must be given."""

    def read(self, value: Json, path: JsonPath, report: Report) -> Fields | None:
        problems = report.count
        fields = super().read(value, path, report)
        if fields is None:
            return None
        # Here null is a value to expect, not a field left out.
        fields |= {key: None for key in ("winner", "output") if key in value and value[key] is None}
        if not fields and report.count == problems:
            report.error(path, f"this expects nothing; give one of {', '.join(self.fields)}")
        return fields

    def schema(self) -> dict[str, Json]:
        return super().schema() | {"anyOf": [{"required": [key]} for key in self.fields]}


class _Pattern(Shape[Json]):
    """Any value. Its forms are told from an output's own keys only when it is judged."""

    def schema(self) -> dict[str, Json]:
        return {"allOf": [_A_PATTERN]}


def expect_shape(reader: Reader[Any, Any]) -> Record:
    rule, winner = reader.rule_shape(), _Winner(max(reader.game.player_counts))
    events = Field(_Pattern(), "The command's events, in order. Text stands for an event of that name.")
    seen = {"events": events, "view": Field(_Pattern(), "The player's view after the command.")}
    players = {str(player): Field(_Expect(seen, closed=True)) for player in winner.players}
    fields = {
        "ok": Field(BOOLEAN, "Whether the command is carried out, and not refused."),
        "error": Field(TEXT, "The message that the move is refused with."),
        "rule": Field(rule, "The rule that refuses the move, or the open rule that decides the command."),
        "winner": Field(winner, "Who has won after the command; null while the game goes on."),
        "output": Field(_Pattern(), "The query's output. An object matches on the keys that it gives."),
        "events": events,
        "sees": Field(_Expect(players, closed=True), "What each player, by number, may know."),
    }
    return _Expect(fields, closed=True)


class Scripted(Action[Any]):
    """It stands in a game's script until it is played, and is then resolved into a plain command."""

    action_class: type[Action[Any]]
    # By key, with "expect" and any names.
    fields: Fields
    # How to look up the arguments that are given by name, by their own keys.
    namings: dict[str, Naming]

    def __init__(self, action_class: type[Action[Any]], fields: Fields, namings: dict[str, Naming]) -> None:
        vars(self).update(action_class=action_class, fields=fields, namings=namings)

    def resolve(self, state: State, path: JsonPath, report: Report) -> Action[Any] | None:
        """The plain command that this stands for now, or None after an error."""
        fields, errors = dict(self.fields), len(report.errors)
        for key, naming in self.namings.items():
            try:
                fields[key] = naming.find(fields[naming.key], state)
            except NoMatchError as error:
                report.error((*path, naming.key), str(error))
        return None if len(report.errors) > errors else build_action(self.action_class, fields)


def build_action(cls: type[Action[Any]], fields: Fields) -> Action[Any]:
    return cls(*(fields.get(argument.key, argument.default) for argument in cls.arguments.values()))
