"""How GwentStone is told and drawn, for `explain`, `play` and the viewer."""

from collections.abc import Iterable, Sequence

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.actions.base import Action, AnyMove
from gamebatch.games.gwentstone.actions.choices import Choose, GetChoice
from gamebatch.games.gwentstone.cards.pack_finding import pack_list
from gamebatch.games.gwentstone.engine.opening import Opening
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.rules import GwentStone
from gamebatch.games.gwentstone.view import card_notes, sentences
from gamebatch.games.gwentstone.view.drawing import draw_table
from gamebatch.games.gwentstone.view.picture import picture
from gamebatch.games.gwentstone.view.refusals import refusal_text
from gamebatch.games.gwentstone.view.rules_text import card_list
from gamebatch.kit import Board, Event, Piece, Presenter, Refusal


class GwentStonePresenter(Presenter[State, Opening]):
    game: GwentStone

    def __init__(self, game: GwentStone) -> None:
        super().__init__(game)
        # Events refer to other cards by id, and those may have left the table.
        self.names_by_id: dict[str, str] = {}
        # The player who has a choice among hidden cards to make, if any.
        self._secret_choosers: list[int] | None = None

    def title(self) -> str:
        return f"{self.game.ruleset.edition} edition"

    def edition(self) -> str:
        return self.game.ruleset.edition

    def cards(self) -> list[dict[str, Json]]:
        return card_list(self.game.ruleset)

    def card_heading(self, card: dict[str, Json]) -> str:
        if card["kind"] == "rule":
            return f"{card['name']} ({card['pack']}): house rule"
        kind = (
            f"{card['attackDamage']}/{card['health']}, {card['row']} row" if "row" in card else card["kind"]
        )
        return f"{card['name']} ({card['pack']}): {card['mana']} mana, {kind}"

    def draw(self, state: State, viewer: int | None) -> Iterable[str]:
        return draw_table(state, viewer)

    def picture(self, state: State, action: Action | None, events: Sequence[Event]) -> dict[str, list[Piece]]:
        return picture(state, action, events)

    def command_text(self, action: Action) -> str:
        return sentences.command_text(action)

    def private_text(self, action: Action, viewer: int) -> str | None:
        """An option's number would tell how many cards a search has found."""
        if isinstance(action, Choose) and self._secret_choosers and viewer not in self._secret_choosers:
            return "choose (hidden)"
        return None

    def refusal_text(self, refusal: Refusal) -> str:
        return refusal_text(refusal)

    def play_notes(self, state: State, viewer: int | None) -> Iterable[str]:
        return card_notes.cards_in_sight(state, viewer)

    def play_help(self, name: str) -> Iterable[str]:
        return card_notes.look_up(name, self.game.ruleset)

    def move_label(self, move: AnyMove, state: State) -> str:
        return sentences.move_label(move, state)

    def examples(self) -> list[str]:
        return ["placeCard 0", "cardUsesAttack 2 0 1 0", "getPlayerMana 1"]

    def rules_page(self) -> str:
        from gamebatch.games.gwentstone.view.rules_page import rules_page

        return rules_page(self.game.ruleset)

    def saved_header(self, folder: str) -> dict[str, Json]:
        ruleset = self.game.ruleset
        header: dict[str, Json] = {"edition": ruleset.edition}
        if ruleset.packs:
            header["packs"] = pack_list(ruleset.packs, folder)
        return header

    def brief_output(self, output: Json) -> Json:
        """Each card as its name and its stats."""
        if isinstance(output, list | tuple):
            return list(map(self.brief_output, output))
        if type(output) is dict and {"name", "mana", "colors"} <= output.keys():
            stats = "/".join(str(output[key]) for key in ("attackDamage", "health") if key in output)
            return f"{output['name']} {stats}".rstrip()
        return output

    def observe(self, state: State) -> None:
        self.names_by_id |= {unit.card.id: unit.type.name for unit in state.units()}
        self._secret_choosers = GetChoice().seen_by(state)

    def event_text(self, event: Event) -> str:
        if "card" in event:
            self.names_by_id[event["card"]] = event["name"]
        return sentences.event_text(event, self.names_by_id)

    def event_seen_by(self, event: Event) -> list[int] | None:
        """An event that names a card in a hand is for its holder only."""
        if "seenBy" in event:
            return list(event["seenBy"])
        is_from_hand = event["event"] == "chosen" and "handIdx" in event["option"]
        if is_from_hand or event["event"] in ("drawn", "noRoom"):
            return [event["player"]]
        return None

    def event_for_bots(self, event: Event) -> Event:
        """Cards go by their names, since a card's id would tell of the shuffle."""
        if "card" in event:
            self.names_by_id[event["card"]] = event["name"]
        others = {role: self.names_by_id.get(event[role]) for role in ("source", "target") if role in event}
        return {key: detail for key, detail in event.items() if key not in ("card", "seenBy")} | others

    def board(self) -> Board[State]:
        from gamebatch.games.gwentstone.view.board import CardTable

        return CardTable(self.game.ruleset)
