"""The recipes' cards that use section 11 of the rules, and what tests of that section share."""

import json
import re

from gamebatch import GameState, player_view
from tests.packs import Table, card, do, hit, pack
from tests.support import ROOT

_PACKS = ("history", "zones", "reactions", "quest", "flow", "fatigue")
_PAGES = "".join((ROOT / "docs" / page).read_text("utf-8") for page in ("cards.md", "house-rules.md"))
RECIPES = {
    record["name"]: record
    for name in _PACKS
    for record in json.loads(re.search(rf"```json file={name}.json\n(.*?)```", _PAGES, re.DOTALL)[1])["cards"]
}


def far_pack():
    return pack(*RECIPES.values(), *(record for record in PROPS if record["name"] == "Drop"))


def spell(name, effect, aim="nothing", **keys):
    return {"name": name, "kind": "spell", "mana": 0, "ability": {"aim": aim, "effect": effect}, **keys}


def rule(name, *triggers, **keys):
    return {"name": name, "kind": "rule", "triggers": list(triggers), **keys}


def cast(name, at=None):
    if at is None:
        return {"command": "castSpell", "card": name}
    return {"command": "castSpellOnMinion", "card": name, "cardAttacked": at}


def face(attacker):
    return {"command": "useAttackHero", "cardAttacker": attacker}


PROPS = [
    card("Pawn", health=1),
    card("Wall", health=9),
    spell("Kill", do("destroy", target="target"), "anyMinion"),
    spell("Hush", do("silence", target="target"), "anyMinion"),
    spell("Jab", hit("target", 2), "anyMinion"),
    spell("Study", do("draw", amount=3)),
    spell("Mill", do("move", card={"from": "deck", "first": 1}, to="graveyard")),
    spell("Drop", do("discard", card={"from": "hand", "first": 1})),
    {
        "name": "Trap",
        "kind": "secret",
        "mana": 0,
        "triggers": [{"on": "died", "of": "anyMinion", "effect": []}],
    },
]


class Game(Table):
    """A position with all those cards but the house rule, 20 mana each, and these decks."""

    def __init__(self, *cards, decks=((), ()), settings=None, **setup):
        recipes = (record for record in RECIPES.values() if record["kind"] != "rule")
        super().__init__(*recipes, *PROPS, *cards, settings=settings, **{"mana": [20, 20]} | setup)
        data = self.state.to_json()
        for number, (side, deck) in enumerate(zip(data["players"], decks, strict=True), 1):
            side["deck"] = [{"name": name, "id": f"p{number}.deck{at}"} for at, name in enumerate(deck)]
        self.state = GameState.from_json(data)

    def hand(self, player=1, key="name"):
        return [held.get(key, held["mana"]) for held in player_view(self.state, player)["hand"]]

    def graveyard(self, player=1):
        return [buried["name"] for buried in self.side("graveyard")[player - 1]]

    def named(self, event, *moves):
        return [
            each.get("name") or each.get("effect") for each in self.play(*moves) if each["event"] == event
        ]
