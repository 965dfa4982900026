"""How a game starts (section 2 of the rules)."""

from typing import NamedTuple, Self

from gamebatch.games.gwentstone.engine import history, machine, phases, table
from gamebatch.games.gwentstone.engine.pieces import NO_MARKS, Attachment, Card, Marks
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.shuffle import shuffled
from gamebatch.games.gwentstone.engine.state import Player, State
from gamebatch.kit import Script


class PlacedMinion(NamedTuple):
    card: Card
    row: int
    frozen: bool
    spent: bool
    counters: dict[str, int]
    wounds: int = 0
    is_silenced: bool = False
    marks: Marks = NO_MARKS


class WrittenPosition(NamedTuple):
    minions: list[PlacedMinion]
    # Each of these has player one's, then player two's.
    hands: list[list[Card]]
    mana: list[int]
    hero_health: list[int]
    hero_spent: list[bool]
    round: int
    turn: int | None
    graveyards: tuple[tuple[Card, ...], tuple[Card, ...]] = ((), ())
    # The oldest first. They are all newer than the minions.
    attached: tuple[Attachment, ...] = ()


class Opening(NamedTuple):
    """What a game's "startGame" says."""

    decks: tuple[list[Card], list[Card]]
    heroes: tuple[Card, Card]
    seed: int
    starting_player: int
    shuffle: bool = True
    position: WrittenPosition | None = None
    # Whether random picks start from the mixed seed, as they do from format version 2 on.
    mixes_seed: bool = True

    def dealt_decks(self) -> list[list[Card]]:
        """New lists of the decks, in the order they are drawn."""
        return [shuffled(deck, self.seed) if self.shuffle else list(deck) for deck in self.decks]

    def __deepcopy__(self, memo: object) -> Self:
        # Nothing changes it.
        return self


GameScript = Script[State, Opening]


def first_state(ruleset: Ruleset, opening: Opening) -> State:
    state = State(
        ruleset,
        opening.heroes,
        opening.dealt_decks(),
        opening.starting_player,
        opening.seed,
        opening.mixes_seed,
    )
    for rule in ruleset.house_effects:
        for player in (1, 2):
            state.attached += (Attachment(rule, player, state.entered, player=player),)
            state.entered += 1
    if opening.position:
        _arrange(state, opening.position)
    return state


def begin(state: State) -> None:
    """Start the first round, unless the game goes on from a position."""
    if state.round == 0:
        phases.open_game(state)
    else:
        machine.settle(state)


def deal(ruleset: Ruleset, opening: Opening) -> State:
    """A game that is ready for its first command."""
    state = first_state(ruleset, opening)
    begin(state)
    return state


def _arrange(state: State, setup: WrittenPosition) -> None:
    state.round = setup.round
    state.give_turn_to(setup.turn or state.starting_player)
    for index, player in enumerate(state.players):
        player.hand = list(setup.hands[index])
        player.graveyard = setup.graveyards[index]
        _count_as_dead(state, player)
        player.mana = setup.mana[index]
        player.hero.health = setup.hero_health[index]
        player.hero.spent = setup.hero_spent[index]
    for placed in setup.minions:
        minion = table.add_minion(state, placed.card, placed.row)
        minion.frozen, minion.spent = placed.frozen, placed.spent
        minion.counters, minion.marks = placed.counters, placed.marks
        minion.health -= placed.wounds
        if placed.is_silenced:
            minion.type = minion.type.silenced
    for attached in setup.attached:
        state.attached += (attached._replace(entered=state.entered),)
        state.entered += 1


def _count_as_dead(state: State, player: Player) -> None:
    """The minions of a written graveyard died in earlier turns."""
    dead = [card for card in player.graveyard if card.type.is_minion]
    for card in dead if state.ruleset.ledgers else ():
        history.remember(state, "died", player.number, card, 0)
    history.forget_the_turn(state)
    if state.ruleset.notes_the_dead:
        state.fallen += tuple(dead)
