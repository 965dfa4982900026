"""A state as JSON. The view is an allow-list, and the saved form adds the secrets to its parts."""

from gamebatch.documents.document import copy_json
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.core.effects.machine import describe_choice, pending_question
from gamebatch.games.gwentstone.core.pieces import Card, Unit
from gamebatch.games.gwentstone.core.ruleset import CardType, Ruleset
from gamebatch.games.gwentstone.core.state import Frame, Player, State
from gamebatch.games.gwentstone.format.saves.versions import RESOLVING_VERSION, SAVE_VERSION, VIEW_VERSION
from gamebatch.games.gwentstone.format.saves.written import effect_hash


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
        unseen = player.deck if player.number == viewer else [*player.deck, *player.hand]
        return {
            "hero": _unit(player.hero),
            "mana": player.mana,
            "handCount": len(player.hand),
            "deckCount": len(player.deck),
            "unseen": [card.json for card in sorted(unseen, key=lambda card: (card.type.name, card.stats))],
        }

    known = _public(state, VIEW_VERSION) | {
        "player": viewer,
        "currentPlayer": state.current_player,
        "table": [list(map(_unit, row)) for row in state.rows],
        "players": list(map(side, state.players)),
        "hand": [card.json for card in state.player(viewer).hand],
        "choice": describe_choice(state, viewer),
        "resolving": _Resolving(state, viewer).to_json() if state.choice else None,
    }
    result: dict[str, Json] = copy_json(known)
    return result


def saved(state: State) -> dict[str, Json]:
    """Return a whole state, secrets included."""

    def side(player: Player) -> dict[str, Json]:
        hand, deck = ([card.json | {"id": card.id} for card in cards] for cards in (player.hand, player.deck))
        return {"hero": _identified(player.hero), "mana": player.mana, "hand": hand, "deck": deck}

    whole = _public(state, SAVE_VERSION) | {
        "earlierWins": state.earlier_wins,
        "generator": state.generator,
        "table": [list(map(_identified, row)) for row in state.rows],
        "players": list(map(side, state.players)),
        "resolving": _Resolving(state, None).to_json() if state.choice else None,
    }
    result: dict[str, Json] = copy_json(whole)
    return result


def _public(state: State, version: int) -> dict[str, Json]:
    return {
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
            for event, player, unit, is_hero in sorted(state.this_turn)
        ],
    }


def _unit(unit: Unit) -> dict[str, Json]:
    status = {"tank": unit.type.tank, "frozen": unit.frozen, "spent": unit.spent, "entered": unit.entered}
    return unit.to_output() | status | {"counters": dict(sorted(unit.counters.items()))}


def _identified(unit: Unit) -> dict[str, Json]:
    return _unit(unit) | {"id": unit.card.id}


class _Resolving:
    """The effects that wait on a choice. A unit is known by when it came into play, which is no secret."""

    def __init__(self, state: State, viewer: int | None) -> None:
        self.state = state
        self.viewer = viewer
        self.departed: dict[int, Unit] = {}

    def to_json(self) -> dict[str, Json]:
        state = self.state
        assert state.choice
        question = pending_question(state)
        stack = list(map(self._frame, state.stack))
        # The options of an order of triggers follow from the stack.
        hidden = question is None or (question.is_secret and self.viewer not in (None, state.choice.player))
        options = None if hidden else list(map(self._item, state.choice.options))
        describe = _identified if self.viewer is None else _unit
        departed = [describe(unit) | {"row": unit.row} for _, unit in sorted(self.departed.items())]
        return {
            "formatVersion": RESOLVING_VERSION,
            "player": state.choice.player,
            "options": options,
            "stack": stack,
            "departed": departed,
            "steps": state.steps,
        }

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
                {"name": name, "items": list(map(self._item, frame.names[name]))}
                for name in sorted(frame.names)
            ],
        }

    def _item(self, item: Unit | Card | CardType | str) -> dict[str, Json]:
        if isinstance(item, Unit):
            if not item.present:
                self.departed[item.entered] = item
            return {"unit": item.entered}
        if isinstance(item, Card):
            for player in self.state.players:
                if item in player.hand:
                    may_see = self.viewer in (None, player.number)
                    return {"hand": player.number} | ({"index": player.hand.index(item)} if may_see else {})
            # Played or discarded, and so seen by both.
            return {"card": item.json}
        return {"answer": item} if isinstance(item, str) else {"hero": item.name}
