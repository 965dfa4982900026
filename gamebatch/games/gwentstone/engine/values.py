"""The small immutable values of the engine: the parts of a card, and what a state notes about it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from gamebatch.documents.text import Json

if TYPE_CHECKING:
    from gamebatch.games.gwentstone.engine.pieces import Card
    from gamebatch.games.gwentstone.engine.ruleset import Program
    from gamebatch.games.gwentstone.engine.state import Frame, State

Step = Callable[["State", "Frame"], None]


class RuleStep(NamedTuple):
    """A step that the rules know of, which counts towards the limit of rule 9.8.

    Any other step is the compiler's own business: it is free, and no saved game mentions it.
    """

    perform: Step
    # Where it stands in the written effect, such as "effect/1/then", if an effect can pause after it.
    place: str | None = None
    # Whether it only changes the game, and never jumps or asks.
    is_verb: bool = False


Steps = list[Step | RuleStep]


class Trigger(NamedTuple):
    event: str
    # Whether an occurrence is one that this trigger, on this unit, waits for.
    concerns: Callable[[Any, "Occurrence"], bool]
    first_only: bool
    program: "Program"
    # It fires once in all, and ends the attached effect that it is part of.
    once: bool = False
    # It resolves even if the event killed its card.
    even_if_dead: bool = False


class Modifier(NamedTuple):
    """A change to stats, which lasts only as long as its cause."""

    attack: int = 0
    health: int = 0
    cost: int = 0
    gains: frozenset[str] = frozenset()
    loses: frozenset[str] = frozenset()


# Gives each unit or card that it now affects, with the modifier for it.
Aura = Callable[["State", "Frame"], list[tuple[Any, Modifier]]]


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
    then: "Program | None" = None


class Stats(NamedTuple):
    """The part of a card that a scenario may set."""

    mana: int
    attack: int
    health: int
    description: str
    colors: tuple[str, ...]


class Marks(NamedTuple):
    """What only rich cards do to a unit. It is replaced, never changed, so copies share it."""

    # The part of its present stats that modifiers give.
    attack_bonus: int = 0
    health_bonus: int = 0
    attacks: int = 0
    attacks_this_turn: int = 0
    # The slots of its triggers that fire once, and have.
    used: frozenset[str] = frozenset()


class Occurrence(NamedTuple):
    """An event, as far as triggers tell events apart."""

    event: str
    player: int
    # The `entered` of the unit it happened to, or -1.
    unit: int
    is_hero: bool


class Attachment(NamedTuple):
    """An effect that is attached to a card (in play or not), a player or a row."""

    lasting: Lasting
    # Who attached it.
    owner: int
    # Counted with the units that have come into play, which gives the order of triggers and auras.
    entered: int
    card: "Card | None" = None
    player: int = 0
    row: int = -1
    modifier: Modifier | None = None
    # How many more times its moment must come. At 0 it is about to end.
    times: int = 1
    # The card that it is, if it is a secret.
    secret: "Card | None" = None
    # The mana that the secret cost, which is as hidden as the secret is.
    paid: int = 0


class Choice(NamedTuple):
    player: int
    options: list[Any]
