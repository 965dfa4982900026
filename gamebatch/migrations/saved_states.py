"""Bringing an older save or view of GwentStone up to date, so that only the newest layout has a reader.

Version 1 gave a paused frame's place as a position in the steps that its effect then compiled to. This
module describes that layout from the written effect alone. It is frozen: it must never follow the compiler.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from gamebatch.documents.document import Document
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import ANYTHING, COUNT, TEXT, ListOf
from gamebatch.documents.text import Json, fold, show
from gamebatch.games.gwentstone.engine.programs import Program
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.saves.layout import closed_record
from gamebatch.games.gwentstone.saves.resuming import changed_card, impossible_place, programs_of
from gamebatch.games.gwentstone.saves.written import effect_hash

Fields = dict[str, Any]

# The hash of every effect that came with gamebatch in version 1, which saved none.
_SHIPPED_HASHES = {
    "The Ripper: ability": "3b5f3984c45f7061",
    "Miraj: ability": "8322e64f4ff4ffdc",
    "The Cursed One: ability": "7256ba3b3cce3c45",
    "Disciple: ability": "03125b2b49c4d425",
    "Empress Thorina: ability": "ad0169d5e6edba7c",
    "King Mudface: ability": "1025e2c5d3335563",
    "General Kocioraw: ability": "211cf2009f661fef",
    "Lord Royce: ability in lite": "532a9f7fd2573301",
    "Lord Royce: ability in classic": "3c8ba84227875af6",
    "Firestorm: ability": "230a25ccd7839eae",
    "Winterfell: ability": "532a9f7fd2573301",
    "Heart Hound: ability": "8766497702a0cc5f",
    "Ember Archer: 0": "04a5eaae9c465694",
    "Brood Mother: 0": "ca862e577634000d",
    "Banner Bearer: 0": "77a2ab01f860de71",
    "Storm Coil: ability": "ed2fc8107de7d2e5",
    "Storm Coil: 0": "a9379b0d972d5c75",
    "Rune Smith: ability": "2d2b40e2219533df",
    "Rune Smith: 0": "a9379b0d972d5c75",
    "Rune Smith: 1": "d633c14c199d3748",
    "Bone Collector: 0": "3073016ab46bac9a",
    "Night Piper: 0": "3586913cdec5f883",
    "Toll Keeper: 0": "879bd9d6c3480552",
    "Dawn Priest: 0": "4669c448c369960a",
    "Blood Broker: 0": "a6dffafdced22561",
    "Thorn Hedge: 0": "44810c6bb199f3f3",
    "Snow Hare: 0": "e67e39908a0ff801",
    "Stray Spark: 0": "cc1ba9c06a8e3d6a",
    "Powder Keg: 0": "10e18513f9e268ec",
    "Candle Scholar: 0": "e0833465b40866dd",
    "Landslide: ability": "adf5344197ce6511",
    "Masked Stranger: ability": "7ec57195f057e4b5",
}


def upgrade_save(document: Document, version: int, ruleset: Ruleset) -> Json:
    """Return a save of this version in the newest layout."""
    return _upgrade_resolving(document, ruleset) if version == 1 else document.value


def upgrade_view(document: Document, ruleset: Ruleset) -> Json:
    """Only a view's paused effects have an older form, which is the one with no version of its own."""
    resolving = document.value.get("resolving")
    if type(resolving) is dict and "formatVersion" not in resolving:
        return _upgrade_resolving(document, ruleset)
    return document.value


_PHASE_STEPS = {
    "opening": ("startRound", "startTurn"),
    "endTurn": ("endTurn", "passTurn", "startTurn"),
    "attack": ("declare", "strike"),
}
# A loop kept its remaining units among the names, under its own name with this ending.
_TO_COME = " to come"
# The keys that version 2 keeps as they are pass through, for its reader to judge.
_FRAME = closed_record(
    {
        "card": TEXT,
        "effect": TEXT,
        "position": COUNT,
        "batch": COUNT,
        "names": ListOf(closed_record({"name": TEXT, "items": ANYTHING})),
    },
    dict.fromkeys(("owner", "self", "row", "amount"), ANYTHING),
)
_RESOLVING = closed_record(
    {"stack": ListOf(_FRAME)}, dict.fromkeys(("player", "options", "departed", "steps"), ANYTHING)
)


class _Pause(NamedTuple):
    """A position at which a frame could be paused."""

    place: str | None
    # The names of the loops around it, from the outermost in.
    loops: tuple[str, ...] = ()


def _upgrade_resolving(document: Document, ruleset: Ruleset) -> Json:
    """A save or a view, with its paused effects in version 2."""
    if document.value.get("resolving") is None:
        return document.value
    report = Report(document, strict=True)
    resolving = _RESOLVING.read_or_raise(document.value["resolving"], ("resolving",), report)
    stack = [
        _upgrade_frame(document, ruleset, frame, index) for index, frame in enumerate(resolving["stack"])
    ]
    return document.value | {"resolving": resolving | {"formatVersion": 2, "stack": stack}}


def _upgrade_frame(document: Document, ruleset: Ruleset, frame: Fields, index: int) -> Fields:
    program = _program(ruleset, frame["card"], frame["effect"])
    if program is None and not frame["card"]:
        cause = f"gamebatch has no such phase as {show(frame['effect'])}"
        raise document.error(("resolving", "stack", index), cause)
    if program is None or _has_changed(program, ruleset, frame, document.value.get("thisTurn")):
        raise changed_card(document, index, frame["card"])
    pause = dict(enumerate(_pauses(program))).get(frame["position"])
    if pause is None:
        raise impossible_place(document, index, program)
    names = {bound["name"]: bound.get("items") for bound in frame["names"]}
    kept = {key: value for key, value in frame.items() if key not in ("position", "batch")}
    return kept | {
        "effect": program.slot,
        "hash": effect_hash(program),
        "at": pause.place,
        "waiting": frame["batch"] > 0,
        "loops": [names.get(name + _TO_COME) for name in pause.loops],
        "names": [bound for bound in frame["names"] if not bound["name"].endswith(_TO_COME)],
    }


def _program(ruleset: Ruleset, card: str, effect: str) -> Program | None:
    """Version 1 numbered a card's triggers as they were written, and a plug-in's in order of their names."""
    programs = programs_of(ruleset, card)
    if not card:
        return next((phase for phase in programs if phase.slot == effect and effect in _PHASE_STEPS), None)
    if not programs:
        return None
    ability, *triggers = programs
    if any(trigger.written is None for trigger in triggers):
        triggers.sort(key=lambda trigger: trigger.slot)
    return ability if effect == "ability" else {str(n): each for n, each in enumerate(triggers)}.get(effect)


def _has_changed(program: Program, ruleset: Ruleset, frame: Fields, this_turn: Json) -> bool:
    if not program.card:
        return False
    card = ruleset.cards[program.card]
    if any(card in pack.cards for pack in ruleset.packs if not pack.shipped):
        # The save holds this pack itself.
        return False
    if any(card in plugin.cards for plugin in ruleset.plugins):
        # A method added or removed since would shift the numbers, so ask whether its event took place.
        events = [trigger.event for trigger in card.triggers if trigger.program is program]
        return not all(_took_place(event, frame, this_turn) for event in events)
    key = f"{program.card}: {frame['effect']}"
    known = _SHIPPED_HASHES.get(key) or _SHIPPED_HASHES.get(f"{key} in {ruleset.edition}")
    return known is None or known != effect_hash(program)


def _took_place(event: str, frame: Fields, this_turn: Json) -> bool:
    """Whether this turn has had an event that could have raised a plug-in's trigger."""
    subject = next((bound.get("items") for bound in frame["names"] if bound["name"] == "subject"), None)
    # An event of a turn or a round has no subject, and is listed with the unit -1.
    return type(this_turn) is list and any(
        type(seen) is dict
        and seen.get("event") == event
        and [{"unit": seen.get("unit")}] == (subject or [{"unit": -1}])
        for seen in this_turn
    )


def _pauses(program: Program) -> list[_Pause | None]:
    """What each position meant: the step just taken, or None if no frame could be paused there."""
    steps: list[_Pause | None]
    if not program.card:
        steps = [_Pause(name) for name in _PHASE_STEPS[program.slot]]
    elif program.written is None:
        steps = [_Pause("call")]
    else:
        steps = list(_steps(program.written["effect"], "effect", ()))
    return [_Pause(None), *steps]


def _steps(effect: Json, place: str, loops: tuple[str, ...]) -> Iterator[_Pause | None]:
    """One item for each step of version 1. Tests and jumps are None."""
    if type(effect) is list:
        for index, part in enumerate(effect):
            yield from _steps(part, f"{place}/{index}", loops)
        return
    word = fold(effect["do"])
    if word == "foreach":
        yield None  # Select the units.
        yield None  # Take the next.
        yield from _steps(effect["then"], f"{place}/then", (*loops, effect.get("as") or "each"))
        yield None  # Jump back.
    elif word in ("if", "may", "choose"):
        yield None if word == "if" else _Pause(place, loops)
        yield from _steps(effect["then"], f"{place}/then", loops)
        if otherwise := list(_steps(effect.get("else") or [], f"{place}/else", loops)):
            yield None  # Jump over "else".
            yield from otherwise
    else:
        yield _Pause(place, loops)
