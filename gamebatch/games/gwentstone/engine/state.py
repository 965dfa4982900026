"""A game at one moment: small, plain data."""

from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any, Final, NamedTuple

from gamebatch import kit
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, Attachment, Card, Ledger, Past, Unit
from gamebatch.games.gwentstone.engine.programs import Occurrence, Program
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.shuffle import seeded
from gamebatch.kit import Refusal
from gamebatch.system.compiled import mypyc_attr

Position = tuple[int, int]
ROW_OWNERS: Final = (2, 2, 1, 1)
# By a player's number.
ROWS_OF: Final[list[list[int]]] = [[], [2, 3], [0, 1]]
NOTHING_YET: frozenset[Occurrence] = frozenset()
_NO_COSTS: Mapping[Card, int] = {}
# Each ledger has one entry for equal cards and amounts, the latest last, so it does not grow with the game.
History = Mapping[Ledger, Mapping[tuple[object, ...], Past]]
_NO_HISTORY: History = {}
UNREAD: Final[tuple[int, tuple[Card, ...]]] = (0, ())
# Keeps a game's random picks from repeating the draws that shuffled its decks.
_CHANCE_SALT = 0x9E3779B97F4A


def opponent_of(player: int) -> int:
    return 2 if player == 1 else 1


def first_generator(seed: int, mixes_seed: bool) -> int:
    """The state of the generator of random picks when a game starts."""
    # Java's generator alone gives nearby seeds nearly the same first draw.
    return seeded(kit.Chance(seed).bits() if mixes_seed else seed ^ _CHANCE_SALT)


class Player:
    __slots__ = ("deck", "graveyard", "hand", "hero", "mana", "number", "restless", "rows", "tanks")

    def __init__(self, number: int, hero: Unit, deck: Iterable[Card], rows: list[list[Unit]]) -> None:
        self.number = number
        self.hero = hero
        self.deck = deque(deck)
        self.hand: list[Card] = []
        # The oldest first. It is replaced, never changed, so copies share it.
        self.graveyard: tuple[Card, ...] = ()
        # How much of it has been looked through, and the cards found there that act off the table.
        self.restless = UNREAD
        self.mana = 0
        self.rows = (rows[2], rows[3]) if number == 1 else (rows[0], rows[1])
        self.tanks = 0

    def copy(self, rows: list[list[Unit]]) -> "Player":
        twin = Player(self.number, self.hero.copy(), self.deck, rows)
        twin.hand = self.hand[:]
        twin.graveyard = self.graveyard
        twin.restless = self.restless
        twin.mana = self.mana
        twin.tanks = self.tanks
        return twin

    def acting_from(self, zone: str) -> Iterable[Card]:
        """The cards of a zone that may have triggers or auras there, in the order of rule 11.2."""
        if zone == "hand":
            return self.hand
        if zone == "deck":
            found = [card for card in self.deck if card.type.zone_triggers or card.type.zone_auras]
            return sorted(found, key=lambda card: (card.type.name, card.stats))
        # A graveyard grows with the game, so each of its cards is looked at only once.
        read, known = self.restless
        if read < len(self.graveyard):
            new = [card for card in self.graveyard[read:] if card.type.zone_triggers or card.type.zone_auras]
            self.restless = (len(self.graveyard), known + tuple(new))
        return self.restless[1]


class Choice(NamedTuple):
    player: int
    options: list[Any]


class Frame:
    """An effect under way: whose it is, how far it has come, and what its names stand for."""

    __slots__ = (
        "amount",
        "attachment",
        "batch",
        "is_cancelled",
        "is_hidden",
        "it",
        "loops",
        "names",
        "owner",
        "position",
        "program",
        "row",
        "unit",
    )

    def __init__(
        self, program: Program, owner: int, unit: Unit | None, names: dict[str, list[Any]], row: int = -1
    ) -> None:
        self.program = program
        self.position = 0
        self.owner = owner
        self.unit = unit
        self.names = names
        self.row = row
        # For each `forEach` under way, from the outermost in, the units whose turn is still to come.
        self.loops: list[list[Unit]] = []
        # The candidate that a selector is testing. It lasts no longer than one step.
        self.it: Any = None
        # The size of the event that raised it.
        self.amount = 0
        # Shared by triggers that wait together, and 0 once it has started.
        self.batch = 0
        # The `entered` of the attached effect that it belongs to, or 0.
        self.attachment = 0
        # Whether it has cancelled the event that it comes before.
        self.is_cancelled = False
        # Whether it runs from a hand or a deck, and has not shown its card yet.
        self.is_hidden = False

    def own_card(self) -> Card | None:
        """The card whose trigger or aura it is, if that works off the table."""
        held = self.names.get("self")
        return held[0] if held else None


@mypyc_attr(serializable=True)
class State(kit.State):
    __slots__ = (
        "active",
        "attached",
        "choice",
        "costs",
        "earlier_wins",
        "entered",
        "events",
        "fallen",
        "generator",
        "halt",
        "history",
        "is_over",
        "observed",
        "opponent",
        "players",
        "proposing",
        "raised",
        "round",
        "rows",
        "ruleset",
        "stack",
        "starting_player",
        "steps",
        "this_turn",
        "turn",
        "winner",
    )

    def __init__(
        self,
        ruleset: Ruleset,
        heroes: tuple[Card, Card],
        decks: list[list[Card]],
        starting_player: int,
        seed: int = 0,
        mixes_seed: bool = False,
    ) -> None:
        self.ruleset = ruleset
        self.rows: list[list[Unit]] = [[], [], [], []]
        self.players = (
            Player(1, Unit(heroes[0], 1, HERO_ROW, 0), decks[0], self.rows),
            Player(2, Unit(heroes[1], 2, HERO_ROW, 1), decks[1], self.rows),
        )
        # How many units have come into play.
        self.entered = 2
        self.starting_player = starting_player
        self.round = 0
        self.give_turn_to(starting_player)
        self.is_over = False
        self.winner: int | None = None
        # Why no ordinary move can be made now, if so.
        self.halt: Refusal | None = None
        self.earlier_wins = (0, 0)
        self.generator = first_generator(seed, mixes_seed)
        self.this_turn = NOTHING_YET
        # These two are replaced, never changed, and hold only what some card of the ruleset reads.
        self.history = _NO_HISTORY
        # The cards that lie in a graveyard because they died.
        self.fallen: tuple[Card, ...] = ()
        # What is left of the move under way, and how many steps it has taken.
        self.stack: list[Frame] = []
        self.raised: list[Frame] = []
        self.steps = 0
        self.choice: Choice | None = None
        # These two are replaced, never changed. `costs` has only the cards whose cost is modified.
        self.attached: tuple[Attachment, ...] = ()
        self.costs: Mapping[Card, int] = _NO_COSTS
        # The triggers before the fact that are running now, each with its holder's `entered`.
        self.proposing: tuple[tuple[Program, int], ...] = ()
        self.listen(None)

    def copy(self) -> "State":
        """An independent game. It shares only what never changes, and has no listener."""
        twin = State.__new__(State)
        twin.ruleset = self.ruleset
        twin.rows = rows = [list(map(Unit.copy, row)) if row else [] for row in self.rows]
        twin.players = (self.players[0].copy(rows), self.players[1].copy(rows))
        twin.entered = self.entered
        twin.starting_player = self.starting_player
        twin.round = self.round
        twin.give_turn_to(self.turn)
        twin.is_over = self.is_over
        twin.winner = self.winner
        twin.halt = self.halt
        twin.earlier_wins = self.earlier_wins
        twin.generator = self.generator
        twin.this_turn = self.this_turn
        twin.history = self.history
        twin.fallen = self.fallen
        twin.stack = []
        twin.raised = []
        twin.steps = self.steps
        twin.choice = None
        twin.attached = self.attached
        twin.costs = self.costs
        twin.proposing = ()
        twin.listen(None)
        if self.choice:
            twin._resume_from(self.stack, self.choice)
        return twin

    def _resume_from(self, stack: list[Frame], choice: Choice) -> None:
        # A unit that has left never changes again, so both games can keep it.
        own = {unit.entered: unit for unit in self.units()}

        def ours(item: Any) -> Any:
            return own.get(item.entered, item) if type(item) is Unit else item

        for frame in stack:
            names = {name: list(map(ours, items)) for name, items in frame.names.items()}
            twin = Frame(frame.program, frame.owner, ours(frame.unit), names, frame.row)
            twin.position, twin.amount, twin.batch = frame.position, frame.amount, frame.batch
            twin.attachment = frame.attachment
            twin.loops = [list(map(ours, units)) for units in frame.loops]
            self.stack.append(twin)
        self.choice = Choice(choice.player, list(map(ours, choice.options)))

    @property
    def current_player(self) -> int:
        return self.choice.player if self.choice else self.turn

    def players_to_move(self) -> tuple[int]:
        return (self.current_player,)

    def round_number(self) -> int:
        return self.round

    def outcome(self) -> kit.Outcome | None:
        return kit.Outcome(self.winner) if self.is_over else None

    def ending(self, outcome: kit.Outcome) -> str:
        winner = outcome.winner
        is_by_effect = winner and self.player(opponent_of(winner)).hero.health > 0
        return self.ruleset.endings[-winner if winner and is_by_effect else winner]

    def give_turn_to(self, player: int) -> None:
        self.turn = player
        one, two = self.players
        self.active, self.opponent = (one, two) if player == 1 else (two, one)

    def player(self, number: int) -> Player:
        return self.players[number - 1]

    def cost(self, card: Card) -> int:
        """What a card in a hand, or a hero's ability, costs now."""
        return self.costs.get(card, card.mana)

    def mana_seen_by(self, viewer: int | None, player: Player) -> int:
        """A player's mana. The opponent counts what secrets cost as unspent, until they are revealed."""
        if viewer in (None, player.number):
            return player.mana
        return player.mana + sum(each.paid for each in self.attached if each.owner == player.number)

    def has_secret(self, player: int) -> bool:
        return any(attached.secret and attached.owner == player for attached in self.attached)

    def unit_of(self, card: Card | None) -> Unit | None:
        """The unit that a card is, if it is in play."""
        return next((unit for unit in self.units() if unit.card is card), None) if card else None

    def at(self, position: Position) -> Unit | None:
        try:
            return self.rows[position[0]][position[1]]
        except IndexError:
            return None

    def minion(self, position: Position) -> Unit:
        """The minion at a position that is known to hold one."""
        return self.rows[position[0]][position[1]]

    def position_of(self, minion: Unit) -> Position:
        return minion.row, self.rows[minion.row].index(minion)

    def neighbours(self, minion: Unit) -> list[Unit]:
        x, y = self.position_of(minion)
        return [other for place, other in enumerate(self.rows[x]) if abs(place - y) == 1]

    def minions(self) -> list[Unit]:
        rows = self.rows
        return rows[0] + rows[1] + rows[2] + rows[3]

    def units(self) -> list[Unit]:
        return [self.players[0].hero, self.players[1].hero, *self.minions()]

    def wins(self) -> tuple[int, int]:
        """Each player's wins in this file, this game included."""
        one, two = self.earlier_wins
        if self.winner == 1:
            return one + 1, two
        if self.winner == 2:
            return one, two + 1
        return one, two

    def listen(self, events: list[dict[str, Json]] | None) -> None:
        """Collect events in a list from now on, or stop with None."""
        self.events = events
        # Callers test this before they build an event, so an unwatched game pays next to nothing.
        self.observed = events is not None or self.ruleset.has_reactions
