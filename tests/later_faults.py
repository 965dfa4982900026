"""These faults were written after the method of diagnosis was settled, without sight of it."""

from tests.faulty_engines import SWEEP, Fault, before, fault, keeping, line, rewriting, skipped, swapped

LATER_FAULTS = {
    # Dealing and shuffling.
    "one generator shuffles both decks": Fault(
        {
            "def shuffled(cards, seed):": "def shuffled(cards, generator):",
            "    state = (seed ^ 0x5DEECE66D) % 2**48\n": "    state = generator[0]\n",
            "    return cards\n\n\ndef fresh": "    generator[0] = state\n    return cards\n\n\ndef fresh",
            "        self.decks, self.heroes = {}, {}\n": "        self.decks, self.heroes = {}, {}\n"
            '        generator = [(start["shuffleSeed"] ^ 0x5DEECE66D) % 2**48]\n',
            'map(fresh, deck), start["shuffleSeed"])': "map(fresh, deck), generator)",
        },
        ("2.2",),
    ),
    "player two takes player one's deck index": fault(
        'start[key + "DeckIdx"]',
        'min(start["playerOneDeckIdx"], len(scenario[key + "Decks"]["decks"]) - 1)',
        "2.1",
    ),
    "the last card of a deck is never drawn": fault(
        "if self.decks[player]:", "if len(self.decks[player]) > 1:", "3.1"
    ),
    # Rounds and mana.
    "drawing stops after round 10": fault(
        "if self.decks[player]:", "if self.decks[player] and self.round <= 10:", "3.1"
    ),
    "no mana after round 10": fault("min(self.round, 10)", "self.round * (self.round <= 10)", "3.1"),
    "rounds end with player two": fault("if self.turn == self.first:", "if self.turn == 1:", "3.2 3.1"),
    "everyone thaws when the round ends": Fault(
        {
            '            card["frozen"] = False  # 3.2\n': "",
            "        self.round += 1\n": "        self.round += 1\n"
            "        for card in self.minions(1) + self.minions(2):\n"
            '            card["frozen"] = False\n',
        },
        ("3.2",),
    ),
    "only the front row thaws": fault(
        'card["frozen"] = False',
        'card["frozen"] &= any(card is c for c in self.table[ROWS[self.turn][0]])',
        "3.2",
    ),
    "player two's hero is never made ready": fault(
        'self.heroes[self.turn]["spent"] = False', 'self.heroes[1]["spent"] = False', "3.2"
    ),
    # Placing.
    "a full row loses the card": before(
        "5.1.3", "len(row) >= 5 and self.hands[self.turn].pop(index)", "5.1.3 5.1"
    ),
    "placing removes the first card of that name": fault(
        "row.append(self.hands[self.turn].pop(index))",
        "row.append(dict(card))\n"
        '        names = [held["name"] for held in self.hands[self.turn]]\n'
        '        del self.hands[self.turn][names.index(card["name"])]',
        "5.1",
    ),
    "The Cursed One stands in front": fault(
        'FRONT_ROW = ("Goliath",', 'FRONT_ROW = ("The Cursed One", "Goliath",', "4.5"
    ),
    "wording of too little mana to place": fault(
        "to place card on table.", "to place card on the table.", "5.1.2"
    ),
    # Attacking.
    "side is checked after spent and frozen in attacks": fault(
        line("5.2.1") + line("5.2.2") + line("5.2.3"),
        line("5.2.2") + line("5.2.3") + line("5.2.1"),
        "5.2.1 5.2.2 5.2.3",
    ),
    "attacking the hero does not spend": fault('striker["spent"] = True', "pass", "3.3"),
    "a kill doubles the next minion and drops the last": fault(
        '        attacker["spent"] = True',
        '        row, y = self.table[aim["x"]], aim["y"]\n'
        '        if target["health"] <= 0 and y + 2 < len(row):\n'
        "            row[y:] = [row[y + 1], *map(dict, row[y + 1 : -1])]\n"
        '        attacker["spent"] = True',
        "1.2",
    ),
    "attacks look for tanks in the target's row only": fault(
        line("5.2.4"),
        line("5.2.4").replace("self.guarded()", 'any(c["name"] in TANKS for c in self.table[aim["x"]])'),
        "5.2.4 1.4",
    ),
    "only the last minion of the front row counts as a tank": fault(
        "for card in self.minions(3 - self.turn))",
        "for card in self.table[ROWS[3 - self.turn][0]][-1:])",
        "1.4",
    ),
    "a tank destroyed by Thorina still guards": Fault(
        {
            "        return any(card": '        return self.heroes[self.turn].get("ghost") or any(card',
            'victim["health"] = 0': 'victim["health"] = 0\n'
            '                hero["ghost"] = hero.get("ghost") or victim["name"] in TANKS',
        },
        ("1.4", "4.8"),
    ),
    "frozen minions attack heroes": skipped("5.4.1"),
    # Abilities.
    "side is checked first in abilities": fault(
        line("5.3.1") + line("5.3.2") + line("5.3.3") + line("5.3.4"),
        line("5.3.3") + line("5.3.4") + line("5.3.1") + line("5.3.2"),
        "5.3.1 5.3.3 5.3.4",
    ),
    "The Cursed One leaves its victim on the table": fault(
        SWEEP,
        '        if command == "cardUsesAbility":\n'
        '            aim = action["cardAttacked"]\n'
        '            self.table[aim["x"]][aim["y"]]["lingers"] = True\n'
        '        if command == "cardUsesAttack":\n'
        '            aim = action["cardAttacked"]\n'
        '            self.table[aim["x"]][aim["y"]]["lingers"] = False\n'
        + SWEEP.replace("> 0]", '> 0 or card["health"] == 0 and card.get("lingers")]'),
        "4.5 1.3",
    ),
    "Disciple heals itself instead": fault('target["health"] += 2', 'user["health"] += 2', "4.6"),
    "The Ripper spares an attack of 1": fault(
        'max(0, target["attackDamage"] - 2)',
        'target["attackDamage"] - 2 * (target["attackDamage"] >= 2)',
        "4.3",
    ),
    "an ability on a tank does not spend": fault(
        'user["spent"] = True', 'user["spent"] = not (hostile and self.guarded())', "3.3"
    ),
    # Heroes.
    "a hero pays for the wrong row": before(
        "5.5.3",
        'self.mana[self.turn] -= hero["mana"] * ((hero["name"] in ENEMY_ROW_HEROES) == self.mine(x))',
        "5.5.3 5.5.4 5.5",
    ),
    "Thorina destroys every minion of the highest health": fault(
        'for victim in most(row, "health"):',
        'for victim in [c for c in row if c["health"] == max(m["health"] for m in row)]:',
        "4.8",
    ),
    "Royce misses the fifth minion": fault(
        "if self.classic else row:", "if self.classic else row[:4]:", "4.7"
    ),
    "player one pays for both heroes": fault(
        'self.mana[self.turn] -= hero["mana"]', 'self.mana[1] -= hero["mana"]', "5.5"
    ),
    "exact mana is too little for a hero": fault(
        'hero["mana"] > self.mana', 'hero["mana"] >= self.mana', "5.5.1"
    ),
    "an own row's refusal speaks of the enemy": fault(
        "not self.mine(x), NOT_OWN_ROW)", "not self.mine(x), NOT_ENEMY_ROW)", "5.5.4"
    ),
    # Environment cards.
    "Firestorm skips the minion after a kill": fault(
        'minion["health"] -= 1  # 4.11',
        'minion["health"] -= 1\n'
        '                if minion["health"] <= 0:\n'
        "                    row.remove(minion)",
        "4.11",
        "classic",
    ),
    "Heart Hound leaves the stolen minion behind too": fault(
        "row.pop(row.index(stolen))", "dict(stolen)", "4.13", "classic"
    ),
    "Heart Hound steals into the wrong row": fault(
        "self.table[3 - x]", "self.table[(x + 2) % 4]", "4.13 5.6.4", "classic"
    ),
    "a full mirror row stops every environment card": fault(
        'spell["name"] == "Heart Hound" and len(mirror)', "len(mirror)", "5.6.4", "classic"
    ),
    "an environment card is lost on an own row": before(
        "5.6.3", "self.mine(x) and self.hands[self.turn].pop(index)", "5.6.3 5.6", "classic"
    ),
    "order of type and mana for environments": swapped("5.6.1", "5.6.2", "classic"),
    "Winterfell is left out of the environment cards in hand": fault(
        'if card["name"] in ENVIRONMENTS]',
        'if card["name"] in ("Firestorm", "Heart Hound")]',
        "6.2",
        "classic",
    ),
    # Queries and the output.
    "frozen minions are listed by column": fault(
        'for row in self.table for card in row if card["frozen"]]',
        'for y in range(5) for row in self.table for card in row[y : y + 1] if card["frozen"]]',
        "6.6",
    ),
    "a hero's answer changes with later moves": Fault(
        {
            "return {key: self.heroes[player][key] for key in keys}": "shown = "
            "{key: self.heroes[player][key] for key in keys}\n"
            '            self.heroes[player].setdefault("shown", []).append(shown)\n'
            "            return shown",
            '        striker["spent"] = True': '        for shown in enemy_hero.get("shown", ()):\n'
            '            shown["health"] = enemy_hero["health"]\n'
            '        striker["spent"] = True',
        },
        ("6.3",),
    ),
    "an empty place is answered as an error": rewriting('"output": "No card', '"error": "No card'),
    "the winner is written as a digit": fault('"one" if self.turn == 1 else "two"', "self.turn", "3.4"),
    # State between games.
    "hands are kept for the next game": keeping("hands"),
    "minions stay hurt for the next game": fault(
        "shuffled(map(fresh, deck), start",
        "shuffled([card.update(frozen=False, spent=False) or card for card in deck], start",
        "2.1",
    ),
    "the round number is kept for the next game": keeping("round"),
    # Crashes.
    "a crash when the place just past a row is asked for": fault(
        'found = self.at(action["x"], action["y"])',
        'row = self.table[action["x"]] if action["x"] < 4 else []\n'
        '            found = row[action["y"]] if action["y"] <= len(row) else None',
        "6.7",
    ),
    "a crash when Firestorm kills": fault(
        'minion["health"] -= 1  # 4.11',
        'minion["health"] -= 1\n'
        '                if minion["health"] <= 0 and row[-2:-1] != [minion]:\n'
        '                    raise RuntimeError("the row changed during iteration")',
        "4.11 1.3",
        "classic",
    ),
    "a crash when a kill empties a row": fault(
        '        attacker["spent"] = True',
        '        assert target["health"] > 0 or len(self.table[aim["x"]]) > 1\n'
        '        attacker["spent"] = True',
        "1.2 1.3 5.2",
    ),
}
