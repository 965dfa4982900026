"""Small packs for tests, and games that use them."""

import random

import gamebatch
from tests.support import ROOT, position, read, write

END = {"command": "endPlayerTurn"}
EXPANSION = [
    card["name"] for card in read(ROOT / "cards" / "expansion.json")["cards"] if card["kind"] != "hero"
]


def card(name, *triggers, **fields):
    stats = {"kind": "minion", "row": "back", "mana": 0, "attackDamage": 1, "health": 5}
    return {"name": name, **stats, "triggers": list(triggers), **fields}


def on(event, effect, **filters):
    return {"on": event, "effect": effect, **filters}


def do(verb, **keys):
    return {"do": verb, **keys}


def hit(target, amount=1):
    return do("damage", target=target, amount=amount)


def pack(*cards, **keys):
    counters = {"red": {}, "blue": {}, "ward": {"preventsDamage": True}}
    return {"formatVersion": 1, "name": "test", "counters": counters, "cards": list(cards), **keys}


def choose(option):
    return {"command": "choose", "option": option}


def place(name):
    return {"command": "placeCard", "card": name}


def attack(attacker, attacked):
    return {"command": "cardUsesAttack", "cardAttacker": attacker, "cardAttacked": attacked}


class Table:
    """A game from a setup, with these cards and the expansion. It writes its pack to the current folder."""

    def __init__(self, *cards, heroes=("Lord Royce", "King Mudface"), seed=0, settings=None, **setup):
        write("pack.json", pack(*cards, **({"settings": settings} if settings else {})))
        scenario = position(heroes=heroes, **setup) | {"packs": ["pack.json", "expansion"]}
        scenario["games"][0]["startGame"]["shuffleSeed"] = seed
        self.state = gamebatch.create_game(scenario)

    def play(self, *moves):
        """Make moves, each also on a twin that went through JSON, and return their events."""
        events = []
        for move in moves:
            result = gamebatch.apply(self.state, move)
            twin = gamebatch.apply(gamebatch.GameState.from_json(self.state.to_json()), move)
            assert result.ok, result.refusal
            assert twin.state.to_json() == result.state.to_json()
            self.state = result.state
            events += result.events
        return events

    def triggered(self, *moves):
        return [event["name"] for event in self.play(*moves) if event["event"] == "triggered"]

    @property
    def view(self):
        return gamebatch.player_view(self.state, self.state.current_player)

    def row(self, x, key="name"):
        return [minion[key] for minion in self.view["table"][x]]

    def side(self, key):
        return [side.get(key, side["hero"].get(key)) for side in self.view["players"]]

    def options(self):
        return [option["name"] for option in self.view["choice"]["options"]]


def random_scenario(seed, names, heroes, **keys):
    rng = random.Random(seed)
    decks = {
        key: {"decks": [[{"name": rng.choice(names), "mana": rng.randrange(3)} for _ in range(16)]]}
        for key in ("playerOneDecks", "playerTwoDecks")
    }
    start = {"playerOneHero": rng.choice(heroes), "playerTwoHero": rng.choice(heroes), "shuffleSeed": seed}
    return decks | {"games": [{"startGame": start, "actions": []}], **keys}


def random_positions(seed, most=120):
    """Each state of a random game with the expansion's cards, and the move that is made in it."""
    names = [
        *EXPANSION,
        "Goliath",
        "Disciple",
        "Miraj",
        "Heart Hound",
        "Winterfell",
        "Night Piper",
        "Toll Keeper",
    ]
    scenario = random_scenario(seed, names, ["Masked Stranger", "Lord Royce"], packs=["expansion"])
    state, rng = gamebatch.create_game(scenario), random.Random(seed)
    while not state.is_over and (most := most - 1):
        move = rng.choice(gamebatch.legal_actions(state))
        yield state, move
        state = gamebatch.apply(state, move).state
