"""A state as JSON. The view is an allow-list, and the saved form adds the secrets to its parts."""

from gamebatch.documents.document import copy_json
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine.events import is_in_sight, is_known
from gamebatch.games.gwentstone.engine.machine import Question, describe_choice, pending_question
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, Card, CardType, Unit
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.state import Frame, Player, State, opponent_of
from gamebatch.games.gwentstone.saves.attachments import attachment_json, card_json
from gamebatch.games.gwentstone.saves.history import history_json
from gamebatch.games.gwentstone.saves.layout import RESOLVING_VERSION, SAVE_VERSION, VIEW_VERSION
from gamebatch.games.gwentstone.saves.places import in_listed_order, is_unknown, place_of, unseen_cards
from gamebatch.games.gwentstone.saves.written import effect_hash


def ruleset_json(ruleset: Ruleset) -> dict[str, Json]:
    """Return the edition, packs and plug-ins. A pack that does not come with gamebatch is given whole."""
    packs = [
        {"name": pack.name} | ({} if pack.shipped else {"pack": pack.document.value})
        for pack in ruleset.packs
    ]
    return {
        "edition": ruleset.edition,
        "packs": packs,
        "plugins": [plugin.name for plugin in ruleset.plugins],
    }


def view(state: State, viewer: int) -> dict[str, Json]:
    """Return what one player may know of a state."""

    def side(player: Player) -> dict[str, Json]:
        unseen = unseen_cards(state, player, viewer)
        listed = [card for card in unseen if not is_unknown(card, viewer)]
        known = {
            "hero": _unit(state, player.hero, viewer),
            "mana": state.mana_seen_by(viewer, player),
            "handCount": len(player.hand),
            "deckCount": len(player.deck),
            "unseen": [card.json for card in in_listed_order(listed)],
        }
        if state.ruleset.is_rich:
            known["unknownCount"] = len(unseen) - len(listed)
        return known | _graveyard(state, player, viewer)

    known = _public(state, VIEW_VERSION, viewer) | {
        "player": viewer,
        "currentPlayer": state.current_player,
        "table": [[_unit(state, unit, viewer) for unit in row] for row in state.rows],
        "players": list(map(side, state.players)),
        "hand": [_held(state, card, viewer) for card in state.player(viewer).hand],
        "choice": describe_choice(state, viewer),
        "resolving": _Resolving(state, viewer).to_json() if state.choice else None,
    }
    result: dict[str, Json] = copy_json(known)
    return result


def saved(state: State) -> dict[str, Json]:
    """Return a whole state, secrets included."""

    def side(player: Player) -> dict[str, Json]:
        hand, deck = ([_held(state, card, None) for card in cards] for cards in (player.hand, player.deck))
        whole = {"hero": _unit(state, player.hero, None), "mana": player.mana, "hand": hand, "deck": deck}
        return whole | _graveyard(state, player, None)

    whole = _public(state, SAVE_VERSION, None) | {
        "earlierWins": state.earlier_wins,
        "generator": state.generator,
        "table": [[_unit(state, unit, None) for unit in row] for row in state.rows],
        "players": list(map(side, state.players)),
        "resolving": _Resolving(state, None).to_json() if state.choice else None,
    }
    result: dict[str, Json] = copy_json(whole)
    return result


def _public(state: State, version: int, viewer: int | None) -> dict[str, Json]:
    public = {
        "formatVersion": version,
        **ruleset_json(state.ruleset),
        "round": state.round,
        "turn": state.turn,
        "startingPlayer": state.starting_player,
        "isOver": state.is_over,
        "winner": state.winner,
        "entered": state.entered,
        "thisTurn": [
            {"event": event, "player": player, "unit": unit, "isHero": is_hero}
            | ({"about": about} if about else {})
            for event, player, unit, is_hero, about in sorted(state.this_turn)
        ],
        **history_json(state),
    }
    if state.ruleset.is_rich:
        public["attached"] = [
            attachment_json(state, attached, viewer)
            for attached in state.attached
            if is_known(state, attached, viewer)
        ]
    return public


def _graveyard(state: State, player: Player, viewer: int | None) -> dict[str, Json]:
    """Only rich cards can reach a graveyard, so other games leave it out."""
    if not state.ruleset.is_rich:
        return {}
    return {"graveyard": [card_json(card, viewer) for card in player.graveyard]}


def _held(state: State, card: Card, viewer: int | None) -> dict[str, Json]:
    return card_json(card, viewer) | _cost(state, card)


def _cost(state: State, card: Card) -> dict[str, Json]:
    return {"cost": state.cost(card)} if state.cost(card) != card.mana else {}


def _unit(state: State, unit: Unit, viewer: int | None) -> dict[str, Json]:
    status = {"tank": unit.tank, "frozen": unit.frozen, "spent": unit.spent, "entered": unit.entered}
    known = unit.to_output() | status | {"counters": dict(sorted(unit.counters.items()))}
    if viewer is None:
        known["id"] = unit.card.id
    if state.ruleset.is_rich:
        known |= _marks(unit) | (_cost(state, unit.card) if unit.row == HERO_ROW else {})
        if viewer is None and unit.card.known_to:
            known["knownTo"] = unit.card.known_to
    return known


def _marks(unit: Unit) -> dict[str, Json]:
    """What rich cards read from a unit, or have done to it."""
    marks, printed = unit.marks, unit.card.stats
    rare = {
        "silenced": unit.type.is_silenced,
        "attacks": marks.attacks,
        "attacksThisTurn": marks.attacks_this_turn,
        "used": sorted(marks.used),
    }
    return {
        "printed": {"attackDamage": printed.attack, "health": printed.health},
        "base": {"attackDamage": unit.base("attack"), "health": unit.base("health")},
        "keywords": sorted(unit.keywords),
    } | {key: value for key, value in rare.items() if value}


class _Resolving:
    """The effects that wait on a choice. A unit is known by when it came into play, which is no secret."""

    def __init__(self, state: State, viewer: int | None) -> None:
        self.state = state
        self.viewer = viewer
        self.departed: dict[int, Unit] = {}
        # A number for each card that the viewer has seen in a deck, since its index is hidden.
        self.seen: dict[Card, int] = {}

    def to_json(self) -> dict[str, Json]:
        state = self.state
        assert state.choice
        question = pending_question(state)
        # A trigger that waits in a hand or a deck has shown nothing yet (rule 11.3).
        seen = (
            each for each in state.stack if not each.batch or is_in_sight(state, each.own_card(), self.viewer)
        )
        stack, below = [], 0
        for frame in seen:
            is_apart = below and frame.batch and frame.batch != below
            stack.append(self._frame(frame) | ({"startsBatch": True} if is_apart else {}))
            below = frame.batch
        # The options of an order of triggers follow from the stack.
        hidden = question is None or (question.is_secret and self.viewer not in (None, state.choice.player))
        options = None if hidden else [self._item(option, is_seen=True) for option in state.choice.options]
        departed = [self._departed(unit) for _, unit in sorted(self.departed.items())]
        # A hidden trigger takes a step even if its condition fails.
        has_secrets = self.viewer is not None and (
            state.has_secret(opponent_of(self.viewer)) or bool(state.ruleset.zone_events)
        )
        return {
            "formatVersion": RESOLVING_VERSION,
            "player": state.choice.player,
            "options": options,
            "stack": stack,
            "departed": departed,
            "steps": 0 if has_secrets else state.steps,
        }

    def _departed(self, unit: Unit) -> dict[str, Json]:
        known = _unit(self.state, unit, self.viewer) | {"row": unit.row}
        if self.state.ruleset.is_rich:
            # An effect can still follow the unit to its card.
            place = place_of(self.state, unit.card, self.viewer)
            if "index" in place or "inPlay" in place:
                known["now"] = place
        return known

    def _has_picked(self, frame: Frame, name: str) -> bool:
        """Whether the viewer picked what a name stands for, or has been shown it."""
        questions = [
            step for step in frame.program.steps if isinstance(step, Question) and step.binds == name
        ]
        return name == "self" or {step.chooser(frame) for step in questions} == {self.viewer}

    def _frame(self, frame: Frame) -> dict[str, Json]:
        return {
            "card": frame.program.card,
            "effect": frame.program.slot,
            "hash": effect_hash(frame.program),
            "at": frame.program.places[frame.position],
            "waiting": frame.batch > 0,
            "loops": [list(map(self._item, units)) for units in frame.loops],
            "owner": frame.owner,
            "self": self._item(frame.unit) if frame.unit else None,
            "row": frame.row,
            "amount": frame.amount,
            "names": [
                {"name": name, "items": [self._item(item, self._has_picked(frame, name)) for item in items]}
                for name, items in sorted(frame.names.items())
            ],
        } | ({"attachment": frame.attachment} if frame.attachment else {})

    def _item(self, item: Unit | Card | CardType | str, is_seen: bool = False) -> dict[str, Json]:
        if isinstance(item, Unit):
            if not item.present:
                self.departed[item.entered] = item
            return {"unit": item.entered}
        if isinstance(item, Card):
            place = place_of(self.state, item, self.viewer, is_seen)
            if "deck" in place and "card" in place:
                place["seen"] = self.seen.setdefault(item, len(self.seen))
            return place
        return {"answer": item} if isinstance(item, str) else {"hero": item.name}
