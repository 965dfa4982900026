"""A game's record, which is one line of results.jsonl, and what it says in words."""

from collections.abc import Sequence

from gamebatch.documents.records import Field, Record
from gamebatch.documents.shapes import COUNT, TEXT, ListOf, Name, Version
from gamebatch.documents.text import Json, joined

RECORD_VERSION = 1
# The ends that the game's own rules give.
OUTCOMES = ("win", "shared-win", "draw")
ENDS = (*OUTCOMES, "round-limit", "move-limit", "forfeit", "void")
# What a bot did, for each cause of a fault.
CAUSES = {
    "crash": "crashed",
    "no-start": "did not start",
    "memory": "took too much memory",
    "illegal": "gave an illegal answer",
    "late": "answered too late",
}
# What the referee did about it, for each thing that a fault can cost.
PENALTIES = {
    "turn": "The referee ended its turn.",
    "choice": "The referee took the first option for it.",
    "game": "It forfeited the game.",
}

GameRecord = dict[str, Json]


def record_shape(names: Sequence[str], players: int) -> Record:
    """The keys that a resumed tournament reads."""
    bot = Name("bot", names)
    fault = Record(
        {
            "bot": Field(bot, required=True),
            "cause": Field(Name("cause", CAUSES), required=True),
            "detail": Field(TEXT, required=True),
            "step": Field(COUNT),
            "round": Field(COUNT),
            "penalty": Field(Name("penalty", PENALTIES)),
        }
    )
    melee = {"places": Field(ListOf(COUNT, players, players), required=True)} if players > 2 else {}
    return Record(
        {
            "formatVersion": Field(Version(RECORD_VERSION), required=True),
            "game": Field(COUNT, required=True),
            "bots": Field(ListOf(bot, players, players), required=True),
            "end": Field(Name("end", ENDS), required=True),
            "winner": Field(bot),
            "faults": Field(ListOf(fault), required=True),
            **melee,
        }
    )


def is_melee(record: GameRecord) -> bool:
    return len(record["bots"]) > 2


def places(record: GameRecord) -> dict[str, int]:
    """Each bot's finishing place, from 1. Equals share a place."""
    if is_melee(record):
        return dict(zip(record["bots"], record["places"], strict=True))
    return {name: 1 if record["winner"] in (name, None) else 2 for name in record["bots"]}


def winners(record: GameRecord) -> list[str]:
    if record["end"] == "shared-win":
        return [name for name, place in places(record).items() if place == 1]
    return [] if record["winner"] is None else [record["winner"]]


def forfeiters(record: GameRecord) -> list[str]:
    if record["end"] in ("forfeit", "void"):
        return [name for name in record["bots"] if name != record["winner"]]
    return [fault["bot"] for fault in record["faults"] if fault.get("penalty") == "game"]


def has_place(fault: dict[str, Json]) -> bool:
    """Whether a fault says where it happened and what it cost. Older records do not."""
    return fault.get("step") is not None and fault.get("penalty") is not None


def is_same_game(one: GameRecord, other: GameRecord) -> bool:
    """Whether two records agree, apart from the places of their faults."""

    def without_places(record: GameRecord) -> GameRecord:
        faults = [(fault["bot"], fault["cause"], fault["detail"]) for fault in record["faults"]]
        return record | {"faults": faults}

    return without_places(one) == without_places(other)


def _melee_ending(record: GameRecord) -> str:
    if record["end"] == "void":
        return "every bot forfeited"
    out = forfeiters(record)
    order = ", ".join(
        f"{place}. {name} (forfeited)" if name in out else f"{place}. {name}"
        for name, place in sorted(places(record).items(), key=lambda entry: entry[1])
    )
    if won := winners(record):
        return f"{joined(won)} won; {order}"
    if record["end"] == "draw":
        return f"a draw; {order}"
    return f"a draw at the {record['end'].replace('-', ' ')}; {order}"


def ending(record: GameRecord) -> str:
    if is_melee(record):
        return _melee_ending(record)
    winner, faults = record["winner"], record["faults"]
    fatal = next((fault for fault in reversed(faults) if fault["bot"] != winner), {"bot": "", "cause": ""})
    return {
        "win": f"{winner} won",
        "forfeit": f"{winner} won, as {fatal['bot']} forfeited ({fatal['cause']})",
        "void": "both bots forfeited" if record.get("moves") else "neither bot started",
        "shared-win": "both won",
        "draw": "a draw",
    }.get(record["end"], f"a draw at the {record['end'].replace('-', ' ')}")


def story(record: GameRecord) -> str:
    if is_melee(record):
        seats = ", ".join(f"{name} (player {seat})" for seat, name in enumerate(record["bots"], 1))
        return f"{seats}: {ending(record)}."
    return f"{record['bots'][0]} (player one) against {record['bots'][1]}: {ending(record)}."


def fault_story(fault: dict[str, Json]) -> str:
    return f"{fault['bot']} {CAUSES[fault['cause']]} ({fault['detail']}). {PENALTIES[fault['penalty']]}"
