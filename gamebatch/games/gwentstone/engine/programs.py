"""What a card's text is compiled to: programs of steps, triggers, auras and lasting effects."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Final, NamedTuple

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine.rules import STEP_BUDGET

# A step, like a condition or an aura, takes a State and a Frame. Those hold programs, so they come later.
Step = Callable[[Any, Any], None]


class RuleStep(NamedTuple):
    """A step that the rules know of, which counts towards the limit of rule 9.8.

    Any other step is the compiler's own business: it is free, and no saved game mentions it.
    """

    perform: Step
    # Where it stands in the written effect, such as "effect/1/then", if an effect can pause after it.
    place: str | None = None
    # Whether it only changes the game, and never jumps or asks.
    is_verb: bool = False
    # Such a step does not count. It is here only for its place.
    is_free: bool = False


Steps = list[Step | RuleStep]


class Program:
    """An effect, compiled to a flat list of steps. Positions in that list are never stored."""

    __slots__ = (
        "card",
        "condition",
        "counted",
        "is_straight",
        "names",
        "places",
        "rule",
        "slot",
        "steps",
        "written",
    )

    def __init__(
        self,
        card: str,
        slot: str,
        rule: str,
        steps: Sequence[Step | RuleStep],
        names: Mapping[str, type] | None = None,
        written: Json = None,
    ) -> None:
        self.card = card
        # Its name in saved games: "ability", "triggers/0", a plug-in's method or a built-in phase.
        self.slot = slot
        self.rule = rule
        self.set_steps(steps)
        # What each name that it binds stands for, so that a saved game can be checked.
        self.names = names or {}
        # The ability or trigger as its pack gives it, or None if it is written in Python.
        self.written = written
        # A trigger's `if`.
        self.condition: Callable[[Any, Any], bool] | None = None

    def set_steps(self, steps: Sequence[Step | RuleStep]) -> None:
        self.steps = tuple(step.perform if isinstance(step, RuleStep) else step for step in steps)
        self.counted = tuple(isinstance(step, RuleStep) and not step.is_free for step in steps)
        # Whether it always goes from its first step to its last, within the limit of rule 9.8.
        is_all_verbs = all(isinstance(step, RuleStep) and step.is_verb for step in steps)
        self.is_straight = is_all_verbs and len(steps) <= STEP_BUDGET
        # Each position at which a frame can be paused, and the place of the step that it has just taken.
        self.places: dict[int, str | None] = {0: None}
        for position, step in enumerate(steps, 1):
            if isinstance(step, RuleStep) and step.place:
                self.places[position] = step.place


class Occurrence(NamedTuple):
    """An event, as far as triggers tell events apart."""

    event: str
    player: int
    # The `entered` of the unit it happened to, or -1.
    unit: int
    is_hero: bool
    # If it is about a trigger, the event that that one waits for.
    about: str = ""


# The `zone` of a trigger that waits for its own card to be drawn or discarded, wherever that then is.
OWN_CARD: Final = "own card"


class Trigger(NamedTuple):
    event: str
    # Whether an occurrence is one that this trigger, on this unit, waits for.
    concerns: Callable[[Any, Occurrence], bool]
    first_only: bool
    program: Program
    # It fires once in all, and ends the attached effect that it is part of.
    once: bool = False
    # It resolves even if the event killed its card.
    even_if_dead: bool = False
    # Where its card must be, if not in play.
    zone: str = ""
    # It fires at every this many events.
    every: int = 1
    # Whether it waits for what happens to minions or heroes other than its own.
    is_about_others: bool = False
    # Which of an event's `card` and `target` it reads. A saved game holds only those.
    reads: frozenset[str] = frozenset(("card", "target"))


class Modifier(NamedTuple):
    """A change to stats, which lasts only as long as its cause."""

    attack: int = 0
    health: int = 0
    cost: int = 0
    gains: frozenset[str] = frozenset()
    loses: frozenset[str] = frozenset()


# Gives each unit or card that it now affects, with the modifier for it.
Aura = Callable[[Any, Any], list[tuple[Any, Modifier]]]


class Moment(NamedTuple):
    """When something expires: at this event, of "you", the "opponent" or "either"."""

    event: str
    whose: str


class Lasting(NamedTuple):
    """What an attached effect does, as one place in a card gives it."""

    card: str
    # Its name in saved games, such as "ability/effect/0".
    slot: str
    written: Json
    until: Moment | None = None
    triggers: tuple[Trigger, ...] = ()
    auras: tuple[Aura, ...] = ()
    # What happens when it expires.
    then: Program | None = None
    # One of the roles below, or empty for an ordinary effect.
    role: str = ""
    # What a grant gives its minion.
    ability: Program | None = None
    tags: frozenset[str] = frozenset()


GRANT: Final = "grant"
LOAN: Final = "loan"
EXTRA_TURN: Final = "extra turn"
HOUSE_RULE: Final = "house rule"
# It only holds the `progress` of a card's own triggers.
TALLY: Final = Lasting("", "tally", {})
