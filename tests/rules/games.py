"""Setting up and playing small games, through `gamebatch.run` alone."""

import gamebatch
from tests.naive_engine import shuffled

END = {"command": "endPlayerTurn"}
ROUND = (END, END)


def card(name="Sentinel", attack=1, health=5, mana=0, tag=""):
    """A minion in full, which is also how the output shows it."""
    stats = {"mana": mana, "attackDamage": attack, "health": health}
    return {**stats, "description": tag, "colors": ["Red"], "name": name}


def spell(name, mana=0):
    """An environment card or a hero."""
    return {"mana": mana, "description": "", "colors": ["Blue"], "name": name}


def position(at):
    return {"x": at[0], "y": at[1]}


def place(index=0):
    return {"command": "placeCard", "handIdx": index}


def attack(source, target):
    return {"command": "cardUsesAttack", "cardAttacker": position(source), "cardAttacked": position(target)}


def ability(source, target):
    return {**attack(source, target), "command": "cardUsesAbility"}


def attack_hero(source):
    return {"command": "useAttackHero", "cardAttacker": position(source)}


def hero_ability(row):
    return {"command": "useHeroAbility", "affectedRow": row}


def cast(row, index=0):
    return {"command": "useEnvironmentCard", "handIdx": index, "affectedRow": row}


def query(command, player=None, **arguments):
    return {"command": command, **({"playerIdx": player} if player else {}), **arguments}


def start(first=1, seed=0, decks=(0, 0), heroes=None):
    heroes = heroes or (spell("Lord Royce"), spell("Lord Royce"))
    return {
        "playerOneDeckIdx": decks[0],
        "playerTwoDeckIdx": decks[1],
        "shuffleSeed": seed,
        "playerOneHero": heroes[0],
        "playerTwoHero": heroes[1],
        "startingPlayer": first,
    }


def scenario(one, two, *games):
    """`one` and `two` are lists of decks, and a game is a pair of its start and its actions."""
    return {
        "playerOneDecks": {"decks": one},
        "playerTwoDecks": {"decks": two},
        "games": [{"startGame": opening, "actions": list(actions)} for opening, actions in games],
    }


def outputs(file):
    return [entry["output"] for entry in gamebatch.run(file) if "output" in entry]


def stacked(cards):
    """The deck that seed 0 shuffles into the order given."""
    order = shuffled(range(len(cards)), 0)
    return [cards[order.index(index)] for index in range(len(cards))]


class Game:
    """One game, whose players draw their cards in the order given. Both heroes default to Lord Royce."""

    def __init__(self, one=(), two=(), hero=None, enemy_hero=None, first=1, edition=None):
        self.decks = [stacked(one)], [stacked(two)]
        heroes = (hero or spell("Lord Royce"), enemy_hero or spell("Lord Royce"))
        self.start = start(first, heroes=heroes)
        self.edition = edition
        self.actions = []
        self.written = 0

    def send(self, *actions):
        """The entries that these commands add."""
        self.actions += actions
        entries = gamebatch.run(scenario(*self.decks, (self.start, self.actions)), self.edition)
        new, self.written = entries[self.written :], len(entries)
        return new

    def play(self, *moves):
        """Make moves that must succeed without a word."""
        assert self.send(*moves) == []
        return self

    def error(self, move):
        (entry,) = self.send(move)
        assert entry == {**move, "error": entry.get("error")}
        return entry["error"]

    def ask(self, command, player=None, **arguments):
        question = query(command, player, **arguments)
        (entry,) = self.send(question)
        assert entry == {**question, "output": entry.get("output")}
        return entry["output"]

    def table(self):
        return self.ask("getCardsOnTable")

    def row(self, x, field):
        return [minion[field] for minion in self.table()[x]]

    def frozen(self):
        return self.ask("getFrozenCardsOnTable")

    def hand(self, player=1):
        return self.ask("getCardsInHand", player)

    def mana(self, player=1):
        return self.ask("getPlayerMana", player)

    def hero_health(self, player):
        return self.ask("getPlayerHero", player)["health"]

    def snapshot(self):
        """All that queries can see."""
        personal = ("getPlayerDeck", "getCardsInHand", "getPlayerHero", "getPlayerMana")
        shared = ("getPlayerTurn", "getCardsOnTable", "getFrozenCardsOnTable", "getTotalGamesPlayed")
        questions = [query(command, player) for command in personal for player in (1, 2)]
        return self.send(*questions, *map(query, shared))


def staged(one=(), two=(), hand=(), enemy_hand=(), **options):
    """Player one's turn in round 10, with `one` and `two` on the table. Free minions leave 55 mana each."""
    game = Game([*one, *hand], [*two, *enemy_hand], **options)
    return game.play(*ROUND * 8, *[place()] * len(one), END, *[place()] * len(two), END)
