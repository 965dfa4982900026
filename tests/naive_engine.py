"""A deliberately simple model of docs/rules.md, sharing nothing with gamebatch.

Usage: python naive_engine.py INPUT [OUTPUT]

It reads the plain course format, with every field given, and trusts it. Each check and each effect has a
line of its own, tagged with its rule, so that replacing one piece of text makes an engine with one fault.
"""

import json
import sys
from pathlib import Path

ENVIRONMENTS = ("Firestorm", "Winterfell", "Heart Hound")
TANKS = ("Goliath", "Warden")
FRONT_ROW = ("Goliath", "Warden", "The Ripper", "Miraj")
HOSTILE = ("The Ripper", "Miraj", "The Cursed One")
ENEMY_ROW_HEROES = ("Lord Royce", "Empress Thorina")
CLASSIC_COMMANDS = ("useEnvironmentCard", "getEnvironmentCardsInHand")
ROWS = {1: (2, 3), 2: (1, 0)}  # Each player's front row, then back row.
ARGUMENTS = {
    "placeCard": ("handIdx",),
    "cardUsesAttack": ("cardAttacker", "cardAttacked"),
    "cardUsesAbility": ("cardAttacker", "cardAttacked"),
    "useAttackHero": ("cardAttacker",),
    "useHeroAbility": ("affectedRow",),
    "useEnvironmentCard": ("handIdx", "affectedRow"),
    "getPlayerDeck": ("playerIdx",),
    "getCardsInHand": ("playerIdx",),
    "getEnvironmentCardsInHand": ("playerIdx",),
    "getPlayerHero": ("playerIdx",),
    "getPlayerMana": ("playerIdx",),
    "getCardAtPosition": ("x", "y"),
}
FROZEN = "Attacker card is frozen."
SPENT = "Attacker card has already attacked this turn."
NOT_TANK = "Attacked card is not of type 'Tank'."
NOT_ENEMY = "Attacked card does not belong to the enemy."
NOT_FRIEND = "Attacked card does not belong to the current player."
NO_CARD = "No card available at that position."
NOT_ENEMY_ROW = "Selected row does not belong to the enemy."
NOT_OWN_ROW = "Selected row does not belong to the current player."
MIRROR_FULL = "Cannot steal enemy card since the player's row is full."


class Refused(Exception):
    pass


def refuse(condition, message):
    if condition:
        raise Refused(message)


def shuffled(cards, seed):
    cards = list(cards)
    state = (seed ^ 0x5DEECE66D) % 2**48
    for n in range(len(cards), 1, -1):
        while True:
            state = (state * 0x5DEECE66D + 11) % 2**48
            draw = state >> 17
            power_of_two = n & (n - 1) == 0
            pick = (n * draw) >> 31 if power_of_two else draw % n
            if power_of_two or draw - pick + n - 1 < 2**31:
                break
        cards[n - 1], cards[pick] = cards[pick], cards[n - 1]
    return cards


def fresh(card):
    return {**card, "frozen": False, "spent": False}


def show(card):
    stats = () if card["name"] in ENVIRONMENTS else ("attackDamage", "health")
    return {key: card[key] for key in ("mana", *stats, "description", "colors", "name")}


def most(row, stat):
    """A list of the leftmost minion with the most of `stat`. It is empty for an empty row."""
    return [max(row, key=lambda card: card[stat])] if row else []


class Game:
    def __init__(self, scenario, game, classic, wins):
        start = game["startGame"]
        self.classic, self.wins = classic, wins
        self.decks, self.heroes = {}, {}
        for player, key in ((1, "playerOne"), (2, "playerTwo")):
            deck = scenario[key + "Decks"]["decks"][start[key + "DeckIdx"]]
            self.decks[player] = shuffled(map(fresh, deck), start["shuffleSeed"])  # 2.2
            self.heroes[player] = {**fresh(start[key + "Hero"]), "health": 30}  # 2.3
        self.hands, self.mana = {1: [], 2: []}, {1: 0, 2: 0}
        self.table = [[], [], [], []]
        self.first = self.turn = start.get("startingPlayer") or game["startingPlayer"]
        self.round, self.over = 0, False
        self.start_round()

    def start_round(self):
        self.round += 1
        for player in (1, 2):
            self.mana[player] += min(self.round, 10)  # 3.1
            if self.decks[player]:
                self.hands[player].append(self.decks[player].pop(0))  # 3.1

    def minions(self, player):
        return [card for x in ROWS[player] for card in self.table[x]]

    def mine(self, x):
        return x in ROWS[self.turn]

    def guarded(self):
        return any(card["name"] in TANKS for card in self.minions(3 - self.turn))  # 1.4

    def at(self, x, y):
        return self.table[x][y] if x < 4 and y < len(self.table[x]) else None

    def in_hand(self, index):
        refuse(index >= len(self.hands[self.turn]), "No card available at that hand index.")  # 5.0.2
        return self.hands[self.turn][index]

    def on_table(self, *positions):
        cards = [self.at(position["x"], position["y"]) for position in positions]
        refuse(None in cards, NO_CARD)  # 5.0.3
        foreign = not self.mine(positions[0]["x"])
        refuse(foreign, "Attacker card does not belong to the current player.")  # 5.0.4
        return cards

    def endPlayerTurn(self):
        for card in self.minions(self.turn):
            card["frozen"] = False  # 3.2
            card["spent"] = False  # 3.2
        self.heroes[self.turn]["spent"] = False  # 3.2
        self.turn = 3 - self.turn
        if self.turn == self.first:
            self.start_round()

    def placeCard(self, index):
        card = self.in_hand(index)
        front, back = ROWS[self.turn]
        row = self.table[front if card["name"] in FRONT_ROW else back]
        refuse(card["name"] in ENVIRONMENTS, "Cannot place environment card on table.")  # 5.1.1
        refuse(card["mana"] > self.mana[self.turn], "Not enough mana to place card on table.")  # 5.1.2
        refuse(len(row) >= 5, "Cannot place card on table since row is full.")  # 5.1.3
        self.mana[self.turn] -= card["mana"]  # 5.1
        row.append(self.hands[self.turn].pop(index))  # 1.2

    def cardUsesAttack(self, source, aim):
        attacker, target = self.on_table(source, aim)
        refuse(self.mine(aim["x"]), NOT_ENEMY)  # 5.2.1
        refuse(attacker["spent"], SPENT)  # 5.2.2
        refuse(attacker["frozen"], FROZEN)  # 5.2.3
        refuse(self.guarded() and target["name"] not in TANKS, NOT_TANK)  # 5.2.4
        target["health"] -= attacker["attackDamage"]  # 5.2
        attacker["spent"] = True  # 3.3, after an attack

    def cardUsesAbility(self, source, aim):
        user, target = self.on_table(source, aim)
        hostile, friendly = user["name"] in HOSTILE, user["name"] == "Disciple"
        refuse(not hostile and not friendly, "Attacker card has no special ability.")  # 5.0.5
        refuse(user["frozen"], FROZEN)  # 5.3.1
        refuse(user["spent"], SPENT)  # 5.3.2
        refuse(friendly and not self.mine(aim["x"]), NOT_FRIEND)  # 5.3.3
        refuse(hostile and self.mine(aim["x"]), NOT_ENEMY)  # 5.3.4
        refuse(hostile and self.guarded() and target["name"] not in TANKS, NOT_TANK)  # 5.3.5
        if user["name"] == "The Ripper":
            target["attackDamage"] = max(0, target["attackDamage"] - 2)  # 4.3
        if user["name"] == "Miraj":
            user["health"], target["health"] = target["health"], user["health"]  # 4.4
        if user["name"] == "The Cursed One":
            target["attackDamage"], target["health"] = target["health"], target["attackDamage"]  # 4.5
        if user["name"] == "Disciple":
            target["health"] += 2  # 4.6
        user["spent"] = True  # 3.3, after an ability

    def useAttackHero(self, source):
        (striker,) = self.on_table(source)
        enemy_hero = self.heroes[3 - self.turn]
        refuse(striker["frozen"], FROZEN)  # 5.4.1
        refuse(striker["spent"], SPENT)  # 5.4.2
        refuse(self.guarded(), NOT_TANK)  # 5.4.3
        enemy_hero["health"] -= striker["attackDamage"]  # 5.4
        striker["spent"] = True  # 3.3, after attacking the hero
        if enemy_hero["health"] <= 0:  # 3.4
            self.over = True
            self.wins[self.turn] += 1

    def useHeroAbility(self, x):
        hero, row = self.heroes[self.turn], self.table[x]
        refuse(hero["mana"] > self.mana[self.turn], "Not enough mana to use hero's ability.")  # 5.5.1
        refuse(hero["spent"], "Hero has already attacked this turn.")  # 5.5.2
        refuse(hero["name"] in ENEMY_ROW_HEROES and self.mine(x), NOT_ENEMY_ROW)  # 5.5.3
        refuse(hero["name"] not in ENEMY_ROW_HEROES and not self.mine(x), NOT_OWN_ROW)  # 5.5.4
        self.mana[self.turn] -= hero["mana"]  # 5.5
        hero["spent"] = True  # 3.3, after a hero's ability
        if hero["name"] == "Lord Royce":
            for minion in most(row, "attackDamage") if self.classic else row:
                minion["frozen"] = True  # 4.7
        if hero["name"] == "Empress Thorina":
            for victim in most(row, "health"):
                victim["health"] = 0  # 4.8
        for minion in row:
            if hero["name"] == "King Mudface":
                minion["health"] += 1  # 4.9
            if hero["name"] == "General Kocioraw":
                minion["attackDamage"] += 1  # 4.10

    def useEnvironmentCard(self, index, x):
        spell, row, mirror = self.in_hand(index), self.table[x], self.table[3 - x]
        refuse(spell["name"] not in ENVIRONMENTS, "Chosen card is not of type environment.")  # 5.6.1
        refuse(spell["mana"] > self.mana[self.turn], "Not enough mana to use environment card.")  # 5.6.2
        refuse(self.mine(x), "Chosen row does not belong to the enemy.")  # 5.6.3
        refuse(spell["name"] == "Heart Hound" and len(mirror) >= 5, MIRROR_FULL)  # 5.6.4
        self.mana[self.turn] -= spell["mana"]  # 5.6
        del self.hands[self.turn][index]  # 5.6
        for minion in row:
            if spell["name"] == "Firestorm":
                minion["health"] -= 1  # 4.11
            if spell["name"] == "Winterfell":
                minion["frozen"] = True  # 4.12
        if spell["name"] == "Heart Hound":
            for stolen in most(row, "health"):
                mirror.append(row.pop(row.index(stolen)))  # 4.13

    def answer(self, command, action):
        player = action.get("playerIdx")
        if command == "getPlayerDeck":
            return [show(card) for card in self.decks[player]]  # 6.1
        if command == "getCardsInHand":
            return [show(card) for card in self.hands[player]]  # 6.1
        if command == "getEnvironmentCardsInHand":
            return [show(card) for card in self.hands[player] if card["name"] in ENVIRONMENTS]  # 6.2
        if command == "getPlayerHero":
            keys = ("mana", "description", "colors", "name", "health")
            return {key: self.heroes[player][key] for key in keys}  # 6.3
        if command == "getPlayerMana":
            return self.mana[player]  # 6.3
        if command == "getCardsOnTable":
            return [[show(card) for card in row] for row in self.table]  # 6.5
        if command == "getFrozenCardsOnTable":
            return [show(card) for row in self.table for card in row if card["frozen"]]  # 6.6
        if command == "getCardAtPosition":
            found = self.at(action["x"], action["y"])
            return show(found) if found else NO_CARD  # 6.7
        return {
            "getPlayerTurn": self.turn,  # 6.4
            "getPlayerOneWins": self.wins[1],  # 6.8
            "getPlayerTwoWins": self.wins[2],  # 6.8
            "getTotalGamesPlayed": self.wins[1] + self.wins[2],  # 6.9
        }[command]

    def perform(self, action):
        """The entries that one command writes: one, or none."""
        command = action["command"]
        arguments = {key: action[key] for key in ARGUMENTS.get(command, ())}
        for key in arguments.keys() & {"cardAttacker", "cardAttacked"}:
            arguments[key] = {"x": action[key]["x"], "y": action[key]["y"]}
        if command.startswith("get"):
            return [{"command": command, **arguments, "output": self.answer(command, action)}]
        try:
            refuse(self.over, "The game is over.")  # 5.0.1
            getattr(self, command)(*arguments.values())
        except Refused as refusal:
            return [{"command": command, **arguments, "error": str(refusal)}]
        self.table = [[card for card in row if card["health"] > 0] for row in self.table]  # 1.3
        winner = "one" if self.turn == 1 else "two"
        return [{"gameEnded": f"Player {winner} killed the enemy hero."}] if self.over else []


def is_classic(scenario):
    if scenario.get("edition"):
        return scenario["edition"] == "classic"
    decks = scenario["playerOneDecks"]["decks"] + scenario["playerTwoDecks"]["decks"]
    names = {card["name"] for deck in decks for card in deck}
    commands = {action["command"] for game in scenario["games"] for action in game["actions"]}
    return bool(names & set(ENVIRONMENTS) or commands & set(CLASSIC_COMMANDS))


def play(scenario: dict) -> list:
    classic, wins, output = is_classic(scenario), {1: 0, 2: 0}, []
    for game in scenario["games"]:
        state = Game(scenario, game, classic, wins)
        for action in game["actions"]:
            output += state.perform(action)
    return output


if __name__ == "__main__":
    entries = play(json.loads(Path(sys.argv[1]).read_bytes()))
    text = json.dumps(entries, indent=2, ensure_ascii=False).encode()
    if len(sys.argv) > 2:
        Path(sys.argv[2]).write_bytes(text)
    else:
        sys.stdout.buffer.write(text)
