"""Rebuilding the effects that wait on a choice."""

from collections import deque
from collections.abc import Mapping
from random import Random
from typing import Any

from gamebatch.documents.document import Document
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.text import show
from gamebatch.games.gwentstone.engine import machine
from gamebatch.games.gwentstone.engine.phases import PHASES
from gamebatch.games.gwentstone.engine.pieces import Card, MadeCard, Marks, Unit
from gamebatch.games.gwentstone.engine.programs import Program
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.state import ROW_OWNERS, Frame, State, opponent_of
from gamebatch.games.gwentstone.saves.places import card_at, guess_from_pool
from gamebatch.games.gwentstone.saves.written import effect_hash, loops_around

Fields = Mapping[str, Any]


def restore_unit(unit: Unit, fields: Fields) -> Unit:
    """Give a unit its saved status, and return it."""
    unit.frozen, unit.spent = fields["frozen"], fields["spent"]
    unit.entered, unit.counters = fields["entered"], fields["counters"]
    if not unit.card.id:
        unit.card = unit.card.with_id(f"unit{unit.entered}")
    if "knownTo" in fields:
        unit.card = MadeCard(unit.card.id, unit.card, fields["knownTo"])
    if "base" in fields:
        _restore_marks(unit, fields)
    return unit


def _restore_marks(unit: Unit, fields: Fields) -> None:
    if fields.get("silenced") and unit.type.is_minion:
        unit.type = unit.type.silenced
    unit.attack, unit.health = fields.get("attackDamage", unit.attack), fields["health"]
    unit.tank, unit.keywords = fields.get("tank", False), frozenset(fields.get("keywords", ()))
    unit.marks = Marks(
        attack_bonus=unit.attack - fields["base"]["attackDamage"],
        health_bonus=unit.health - fields["base"]["health"],
        attacks=fields.get("attacks", 0),
        attacks_this_turn=fields.get("attacksThisTurn", 0),
        used=frozenset(fields.get("used", ())),
    )


def seen_in_decks(resolving: Fields) -> dict[int, tuple[int, Card]]:
    """Return the cards that a view has seen in decks, by their numbers, each with the deck's player."""
    bound = (names["items"] for frame in resolving.get("stack", ()) for names in frame["names"])
    items = [*resolving.get("options", ()), *(item for items in bound for item in items)]
    return {
        item["seen"]: (item["deck"], item["card"].card)
        for item in items
        if item.keys() == {"deck", "card", "seen"}
    }


def changed_card(document: Document, index: int, card: str) -> ScenarioError:
    """The error for the frame at `index`, whose card is not what it was."""
    cause = (
        f"the card {show(card)} has changed since this game was paused in its effect; "
        "open it with the cards that it was saved with"
    )
    return document.error(("resolving", "stack", index), cause)


def impossible_place(document: Document, index: int, program: Program) -> ScenarioError:
    cause = f"the effect of {show(program.card or program.slot)} cannot be at this point"
    return document.error(("resolving", "stack", index), cause)


def programs_of(ruleset: Ruleset, card: str) -> list[Program]:
    """A card's effects. The built-in phases belong to the card with no name."""
    if not card:
        return list(PHASES.values())
    return ruleset.cards[card].programs() if card in ruleset.cards else []


class Resumption:
    """Rebuilds a state's stack and its pending choice from what is saved under `resolving`."""

    def __init__(self, state: State, document: Document, rng: Random | None, viewer: int = 0) -> None:
        """`rng` fills in what is hidden from `viewer`."""
        self.viewer = viewer
        self.state = state
        self.document = document
        self.rng = rng
        self.units = {unit.entered: unit for unit in state.units()}
        self.guessed: list[Card] = []
        self.seen: dict[int, Card | None] = {}

    def resume(self, fields: Fields) -> None:
        state = self.state
        for card, status in fields["departed"]:
            unit = restore_unit(Unit(card, ROW_OWNERS[status["row"]], status["row"], 0), status)
            unit.present = False
            unit.card = card_at(state, status.get("now", {})) or unit.card
            self.units.setdefault(unit.entered, unit)
        state.steps = fields["steps"]
        if self.rng:
            self.seen = {number: self._seen_in_deck(*seen) for number, seen in seen_in_decks(fields).items()}
        for frame in fields["stack"]:
            state.stack.append(self._frame(frame, is_top=frame is fields["stack"][-1]))
        question = machine.pending_question(state)
        player = fields["player"]
        if state.stack[-1].batch:
            machine.ask(state, player, machine.rival_triggers(state))
        elif question and "options" in fields:
            machine.ask(state, player, [self._item(item, question.option_type) for item in fields["options"]])
            if self.rng and any("deck" in item for item in fields["options"]):
                self._arrange_decks(question)
        elif question and question.is_secret and self.rng:
            machine.ask(state, player, self._hidden_options(question, player))
        if state.choice is None or not state.choice.options:
            raise self._error("the top of the stack has no choice to make")
        hand = state.player(player).hand
        if question and question.is_from_hand and not all(card in hand for card in state.choice.options):
            raise self._error("an option is not in the chooser's hand")

    def _hidden_options(self, question: machine.Question, chooser: int) -> list[Card]:
        """Guess what the opponent is choosing from."""
        frame = self.state.stack[-1]
        if question.is_from_hand:
            return self._fitting_cards(question, frame, chooser)
        # What a search finds may have been dealt to the hand.
        player = self.state.player(opponent_of(self.viewer))
        free = [index for index, card in enumerate(player.deck) if card not in self.guessed]
        for slot in range(len(player.hand) + 1):
            if options := question.options(self.state, frame):
                return options
            if free and slot < len(player.hand) and player.hand[slot] not in self.guessed:
                player.hand[slot], player.deck[free[0]] = player.deck[free[0]], player.hand[slot]
        return [*self.state.player(chooser).deck] or [*self.state.player(opponent_of(chooser)).deck]

    def _arrange_decks(self, question: machine.Question) -> None:
        """If the options are the top or the bottom of a deck, put them there."""
        state = self.state
        assert state.choice
        options = state.choice.options
        for player in state.players:
            dealt = list(player.deck)
            offered = [card for card in dealt if card in options]
            rest = [card for card in dealt if card not in options]
            for order in (dealt, offered + rest, rest + offered, dealt):
                player.deck = deque(order)
                if set(question.options(state, state.stack[-1])) == set(options):
                    return

    def _seen_in_deck(self, holder: int, seen: Card) -> Card | None:
        """Return a deck's card like one that the viewer saw there. It may have to come from the hand."""
        player = self.state.player(holder)
        hand = player.hand if holder != self.viewer else []
        free = [card for card in (*player.deck, *hand) if card not in self.guessed]
        alike = [card for card in free if card.json == seen.json] or [card for card in free if card.known_to]
        spare = [card for card in free if card in player.deck]
        if not alike or not spare:
            return None
        card = alike[0]
        if card in hand:
            hand[hand.index(card)] = spare[0]
            player.deck[player.deck.index(spare[0])] = card
        if card.json != seen.json:
            # It was made for the opponent, so the view lists it nowhere else.
            index = player.deck.index(card)
            card = player.deck[index] = MadeCard(card.id, seen, card.known_to)
        self.guessed.append(card)
        return card

    def _guess_elsewhere(self, fields: Fields, rng: Random) -> Card | None:
        """Pick a card for a place in a deck or outside the game that a view does not give in full."""
        if "pool" in fields:
            return guess_from_pool(self.state, rng)
        deck = self.state.player(fields["deck"]).deck
        return rng.choice(deck) if deck else None

    def _fitting_cards(self, question: machine.Question | None, frame: Frame, holder: int) -> list[Card]:
        """Return the options in a hidden hand, swapping in deck cards until there is one."""
        player = self.state.player(holder)
        free = [slot for slot, card in enumerate(player.hand) if card not in self.guessed]
        for index in range(len(player.deck) + 1):
            if question and (options := question.options(self.state, frame)):
                return options
            if (
                question
                and self.rng
                and free
                and index < len(player.deck)
                and player.deck[index] not in self.guessed
            ):
                slot = self.rng.choice(free)
                player.hand[slot], player.deck[index] = player.deck[index], player.hand[slot]
        return player.hand[:]

    def _guess(self, frame: Frame, name: str, holder: int) -> Card | None:
        """Pick a card to stand for one that the opponent chose in secret."""
        questions = (step for step in frame.program.steps if isinstance(step, machine.Question))
        cards = self._fitting_cards(
            next((step for step in questions if step.binds == name and step.is_from_hand), None),
            frame,
            holder,
        )
        cards = [card for card in cards if card in self.state.player(holder).hand] or self.state.player(
            holder
        ).hand
        if not cards or not self.rng:
            return None
        self.guessed.append(self.rng.choice(cards))
        return self.guessed[-1]

    def _frame(self, fields: Fields, is_top: bool) -> Frame:
        program = self._program(fields)
        unit = self._item(fields["self"], Unit) if "self" in fields else None
        frame = Frame(program, fields["owner"], unit, {}, fields["row"])
        for bound in fields["names"]:
            name = bound["name"]
            frame.names[name] = [self._bound_item(frame, name, item) for item in bound["items"]]
        frame.loops = [[self._item(item, Unit) for item in units] for units in fields["loops"]]
        frame.amount, frame.attachment = fields["amount"], fields.get("attachment", 0)
        if program.card:
            card = self.state.ruleset.cards[program.card]
            abilities = (card.ability, *(lasting.ability for lasting in card.lastings))
            is_own = program in (*abilities, *(trigger.program for trigger in card.triggers))
            is_off_table = frame.own_card() and any(each.program is program for each in card.zone_triggers)
            if not (is_own or is_off_table or frame.attachment):
                raise impossible_place(self.document, len(self.state.stack), program)
        frame.position = self._position(program, fields, is_top)
        if fields["waiting"]:
            # A started trigger lies under what it raises, so neighbours that wait are usually one batch.
            stack = self.state.stack
            frame.batch = stack[-1].batch if stack and not fields.get("startsBatch") else 0
            frame.batch = frame.batch or len(stack) + 1
        return frame

    def _bound_item(self, frame: Frame, name: str, fields: Fields) -> object:
        """Return one of the things that a name stands for. A card that a view hides is guessed."""
        wanted = frame.program.names.get(name)
        is_hidden = wanted is Card and list(fields) == ["hand"]
        if is_hidden and (card := self._guess(frame, name, fields["hand"])):
            return card
        return self._item(fields, wanted)

    def _program(self, fields: Fields) -> Program:
        card = fields["card"]
        for program in programs_of(self.state.ruleset, card):
            if program.slot == fields["effect"] and effect_hash(program) == fields.get("hash"):
                return program
        if card:
            raise changed_card(self.document, len(self.state.stack), card)
        raise self._error(f"gamebatch has no such phase as {show(fields['effect'])}")

    def _position(self, program: Program, fields: Fields, is_top: bool) -> int:
        """Where a place in the written effect lies in the steps that it compiles to today."""
        at = fields.get("at")
        position = next((position for position, place in program.places.items() if place == at), None)
        is_trigger = bool(program.card) and program.slot != "ability"
        if (
            position is None
            or len(fields["loops"]) != loops_around(program, at)
            or (fields["waiting"] and (position > 0 or not is_trigger))
            or (position > 0 and isinstance(program.steps[position - 1], machine.Question) and not is_top)
        ):
            raise impossible_place(self.document, len(self.state.stack), program)
        return position

    def _item(self, fields: Fields, wanted: type | None) -> Any:
        item: Any = fields.get("answer")
        if "unit" in fields:
            item = self.units.get(fields["unit"])
        elif "hero" in fields:
            item = self.state.ruleset.cards[fields["hero"]]
        elif "seen" in fields:
            item = self.seen.get(fields["seen"])
        elif self.rng and list(fields) in (["deck"], ["pool"]):
            item = self._guess_elsewhere(fields, self.rng)
        elif item is None:
            item = card_at(self.state, fields)
        if wanted is None or not isinstance(item, wanted):
            raise self._error(f"{show(list(fields))} refers to nothing that could be there")
        return item

    def _error(self, cause: str) -> ScenarioError:
        return self.document.error(("resolving",), cause)
