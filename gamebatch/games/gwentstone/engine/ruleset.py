"""What the engine knows of cards and commands. Higher layers fill these in."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine.rules import ENDINGS, REFUSALS, STEP_BUDGET
from gamebatch.games.gwentstone.engine.settings import STANDARD, Settings
from gamebatch.games.gwentstone.engine.values import Aura, Lasting, RuleStep, Stats, Step, Trigger
from gamebatch.kit import Action, Move, Refusal
from gamebatch.system.compiled import mypyc_attr

if TYPE_CHECKING:
    from gamebatch.games.gwentstone.engine.state import Frame, State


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
        self.condition: Callable[[State, Frame], bool] | None = None

    def set_steps(self, steps: Sequence[Step | RuleStep]) -> None:
        self.steps = tuple(step.perform if isinstance(step, RuleStep) else step for step in steps)
        self.counted = tuple(isinstance(step, RuleStep) for step in steps)
        # Whether it always goes from its first step to its last, within the limit of rule 9.8.
        is_all_verbs = all(isinstance(step, RuleStep) and step.is_verb for step in steps)
        self.is_straight = is_all_verbs and len(steps) <= STEP_BUDGET
        # Each position at which a frame can be paused, and the place of the step that it has just taken.
        self.places: dict[int, str | None] = {0: None}
        for position, step in enumerate(steps, 1):
            if isinstance(step, RuleStep) and step.place:
                self.places[position] = step.place


@mypyc_attr(allow_interpreted_subclasses=True)
class CardType:
    """All that a card's name decides."""

    kind: ClassVar[str]

    def __init__(self, name: str, defaults: Stats, record: Mapping[str, Json]) -> None:
        self.name = name
        self.defaults = defaults
        self.record = record
        self.is_minion = self.kind == "minion"
        self.keywords = frozenset(record.get("keywords", ()))
        self.tank: bool = record.get("tank", False) or "tank" in self.keywords
        self.tags = frozenset(record.get("tags", ()))
        # Only effects make it: it is never dealt into a deck or offered from the pool.
        self.is_token: bool = record.get("token", False)
        self.replaces: bool = record.get("replaces", False)
        self.front: bool = record.get("row") == "front"
        # The row it is placed in, by player number.
        self.home_rows = (-1, 2, 1) if self.front else (-1, 3, 0)
        self.has_ability = "ability" in record
        self.aim: str = record.get("ability", {}).get("aim", "nothing")
        self.aims_at_enemies = self.aim.startswith("enemy")
        self.needs_mirror_room: bool = record.get("needsMirrorRoom", False)
        self.order_sensitive: bool = record.get("orderSensitive", False)
        self.counters = {kind: count for kind, count in record.get("counters", {}).items() if count}
        self.ability = Program(name, "ability", "", ())
        self.triggers: tuple[Trigger, ...] = ()
        self.auras: tuple[Aura, ...] = ()
        # What it adds to its own cost while it is in a hand.
        self.cost_change: Callable[[State, Frame], int] | None = None
        # The effects that it can attach. A secret's first is the secret itself.
        self.lastings: tuple[Lasting, ...] = ()
        # Whether it uses zones, modifiers, attached effects or events before the fact (section 10).
        self.is_rich = False
        self.is_silenced = False

    def all_triggers(self) -> list[Trigger]:
        """Its own triggers, and those of the effects that it can attach."""
        return [*self.triggers, *(trigger for lasting in self.lastings for trigger in lasting.triggers)]

    def programs(self) -> list[Program]:
        endings = [lasting.then for lasting in self.lastings if lasting.then]
        return [self.ability, *(trigger.program for trigger in self.all_triggers()), *endings]

    @cached_property
    def silenced(self) -> "CardType":
        """The same card with nothing that its text gives it. It keeps its row and its tags."""
        kept = {key: self.record[key] for key in ("name", "kind", "row", "tags") if key in self.record}
        blank = type(self).from_record(kept, self.defaults)
        blank.is_silenced = True
        return blank

    @classmethod
    def from_record(cls, record: Mapping[str, Json], defaults: Stats) -> "CardType":
        raise NotImplementedError

    def output(self, stats: Stats) -> dict[str, Json]:
        """The card as the output shows it."""
        raise NotImplementedError


class Ruleset:
    """An edition's commands and its packs' cards. It never changes, so states share it."""

    def __init__(
        self,
        edition: str,
        cards: Mapping[str, CardType],
        commands: Mapping[str, type[Action["State"]]],
        counters: Mapping[str, bool],
        packs: tuple[Any, ...],
        plugins: tuple[Any, ...],
        settings: Settings = STANDARD,
    ) -> None:
        self.edition = edition
        self.cards = cards
        self.commands = commands
        # Each type of counter, and whether it prevents damage.
        self.counters = counters
        # What was added to the edition.
        self.packs = packs
        self.plugins = plugins
        self.settings = settings
        # Many moves read these, and a field of `settings` takes longer to reach.
        self.row_size = settings.row_size
        self.max_round_mana = settings.max_round_mana
        # Whether a round only gives mana and one card, with no cap on either.
        round_rules = (
            settings.cards_per_round,
            settings.opening_hand,
            settings.max_mana,
            settings.hand_limit,
        )
        self.has_usual_rounds = round_rules == (1, 0, None, None)
        # The messages as this game words them: refusals by rule, and endings by winner.
        messages = settings.messages
        self.refusals = REFUSALS | {
            rule: Refusal(rule, messages[rule]) for rule in REFUSALS if rule in messages
        }
        self.endings = {winner: messages.get(rule, usual) for winner, (rule, usual) in ENDINGS.items()}
        self.shields = sorted(kind for kind, prevents in counters.items() if prevents)
        self.trigger_events = {trigger.event for card in cards.values() for trigger in card.all_triggers()}
        # Only then are modifiers kept up, so that other games pay nothing for them.
        self.is_rich = any(part.is_rich for part in (*cards.values(), *plugins))
        self.has_reactions = bool(self.trigger_events) or self.is_rich
        self.moves = {name: cls for name, cls in commands.items() if issubclass(cls, Move)}

    def reported(self, command: str, failed: Sequence[Refusal]) -> Refusal:
        """The one of a command's failed checks that this game makes first, as this game words it."""
        first = failed[0]
        if self.settings is STANDARD:
            return first
        if order := self.settings.check_order.get(command):
            # A plug-in's checks are not in the order, and come last.
            first = next((each for rule in order for each in failed if each.rule == rule), first)
        message = self.settings.messages.get(first.rule)
        return Refusal(first.rule, message) if message else first

    def playable_cards(self) -> list[CardType]:
        """A pack's environment cards are registered in lite too, but only classic can play them."""
        return [
            card for card in self.cards.values() if card.kind != "environment" or self.edition == "classic"
        ]
