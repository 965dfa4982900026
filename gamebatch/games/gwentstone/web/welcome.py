"""What the lobby tells a newcomer about GwentStone."""

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, Card, Unit
from gamebatch.games.gwentstone.rules import GwentStone
from gamebatch.games.gwentstone.view.board import piece_of
from gamebatch.system.assets import page_asset


class Welcome:
    name = "GwentStone"
    tagline = "Raise your minions, break the guard, and bring down the enemy hero."

    def __init__(self, game: GwentStone) -> None:
        self._ruleset = game.ruleset

    def how_to_play(self) -> dict[str, str]:
        return {
            "Bring the enemy hero to 0 health.": "Your hero, your hand and your two rows are at the bottom.",
            "Spend mana on cards.": (
                "Each round brings you cards and more mana, and what you do not spend stays. "
                "A card shows its cost at the top, its attack at the bottom left and its health at the right."
            ),
            "Pick a card marked ▲, then a lit target.": (
                "Click, tap or drag, or use the arrow keys and Enter. "
                "Its rules, and a button for its ability, appear under the board."
            ),
            "Attack with your minions.": (
                "Each can attack or use its ability once a turn, even when just placed, unless it is frozen. "
                "The target does not hit back. Enemy tanks must fall before anything else can be attacked."
            ),
            "Use your hero.": "Once a turn, for mana, its ability acts on a row.",
            "End your turn.": "In the first rounds there is often nothing that you can afford yet.",
        }

    def heroes(self) -> Json:
        health = dict.fromkeys(("health", "baseHealth"), self._ruleset.settings.hero_health)
        heroes = (each for each in self._ruleset.cards.values() if each.kind == "hero")
        cards = (Card(hero.name, hero, hero.defaults) for hero in heroes)
        return {card.id: piece_of(Unit(card, 1, HERO_ROW, -1), "hero") | health for card in cards}

    def script(self) -> str:
        return page_asset(__package__, "deck_cards.js")
