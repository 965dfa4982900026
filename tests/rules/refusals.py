"""Games in which chosen checks of a move fail, and no others."""

from tests.rules.games import (
    END,
    ability,
    attack,
    attack_hero,
    card,
    cast,
    hero_ability,
    place,
    spell,
    staged,
)

FROZEN = "Attacker card is frozen."
SPENT = "Attacker card has already attacked this turn."
NOT_TANK = "Attacked card is not of type 'Tank'."
NOT_ENEMY = "Attacked card does not belong to the enemy."
NO_CARD = "No card available at that position."
HERO_SPENT = "Hero has already attacked this turn."
ROW_FULL = "Cannot place card on table since row is full."
MIRROR_FULL = "Cannot steal enemy card since the player's row is full."

# Each rule's message, and the fault that breaks it.
RULES = {
    "5.0.1": ("over", "The game is over."),
    "5.0.2": ("missing", "No card available at that hand index."),
    "5.0.3": ("missing", NO_CARD),
    "5.0.4": ("foreign", "Attacker card does not belong to the current player."),
    "5.0.5": ("plain", "Attacker card has no special ability."),
    "5.1.1": ("kind", "Cannot place environment card on table."),
    "5.1.2": ("mana", "Not enough mana to place card on table."),
    "5.1.3": ("full", ROW_FULL),
    "5.2.1": ("side", NOT_ENEMY),
    "5.2.2": ("spent", SPENT),
    "5.2.3": ("frozen", FROZEN),
    "5.2.4": ("tank", NOT_TANK),
    "5.3.1": ("frozen", FROZEN),
    "5.3.2": ("spent", SPENT),
    "5.3.3": ("side", "Attacked card does not belong to the current player."),
    "5.3.4": ("side", NOT_ENEMY),
    "5.3.5": ("tank", NOT_TANK),
    "5.4.1": ("frozen", FROZEN),
    "5.4.2": ("spent", SPENT),
    "5.4.3": ("tank", NOT_TANK),
    "5.5.1": ("mana", "Not enough mana to use hero's ability."),
    "5.5.2": ("spent", HERO_SPENT),
    "5.5.3": ("side", "Selected row does not belong to the enemy."),
    "5.5.4": ("side", "Selected row does not belong to the current player."),
    "5.6.1": ("kind", "Chosen card is not of type environment."),
    "5.6.2": ("mana", "Not enough mana to use environment card."),
    "5.6.3": ("side", "Chosen row does not belong to the enemy."),
    "5.6.4": ("full", MIRROR_FULL),
}

# Each kind of move's checks, in order.
CHECKS = {
    "place": ["5.0.1", "5.0.2", "5.1.1", "5.1.2", "5.1.3"],
    "attack": ["5.0.1", "5.0.3", "5.0.4", "5.2.1", "5.2.2", "5.2.3", "5.2.4"],
    "hostile": ["5.0.1", "5.0.3", "5.0.4", "5.0.5", "5.3.1", "5.3.2", "5.3.4", "5.3.5"],
    "friendly": ["5.0.1", "5.0.3", "5.0.4", "5.3.1", "5.3.2", "5.3.3"],
    "attack-hero": ["5.0.1", "5.0.3", "5.0.4", "5.4.1", "5.4.2", "5.4.3"],
    "enemy-row-hero": ["5.0.1", "5.5.1", "5.5.2", "5.5.3"],
    "own-row-hero": ["5.0.1", "5.5.1", "5.5.2", "5.5.4"],
    "environment": ["5.0.1", "5.0.2", "5.6.1", "5.6.2", "5.6.3", "5.6.4"],
}

KILLER = card(attack=30)  # Always at (3, 0), to end the game.


def message(rule):
    return RULES[rule][1]


def can_fail_together(kind, *rules):
    faults = {RULES[rule][0] for rule in rules}
    never = [
        {"frozen", "spent"},  # A minion is frozen only by the other player, and then cannot act.
        {"foreign", "spent"},  # The opponent's minions were readied when their turn ended.
        {"over", "tank"},  # No hero dies behind a tank.
        {"kind", "full"},  # Only a minion has a row, and only Heart Hound a mirror row.
    ]
    if kind in ("place", "environment"):  # A card that is not there has no kind, cost or row.
        never += [{"missing", "kind"}, {"missing", "mana"}, {"missing", "full"}]
    if kind == "attack-hero":  # The one position is the attacker's.
        never += [{"missing", "frozen"}, {"missing", "spent"}]
    return faults not in never


def situation(kind, *rules):
    """A game on player one's turn, and a move that fails the checks of these rules."""
    faults = {RULES[rule][0] for rule in rules}
    if kind in ("place", "environment"):
        game, move = _from_hand(kind, faults)
    elif kind.endswith("row-hero"):
        game, move = _by_hero(kind, faults)
    else:
        game, move = _by_minion(kind, faults)
    if "over" in faults:
        assert game.send(attack_hero((3, 0))) == [{"gameEnded": "Player one killed the enemy hero."}]
    return game, move


def _from_hand(kind, faults):
    cost = 56 if "mana" in faults else 55
    is_minion = (kind == "place") != ("kind" in faults)
    held = card(mana=cost) if is_minion else spell("Heart Hound", cost)
    others = [card()] * (4 if "full" in faults else 0)
    enemies = [card(), *others] if "side" in faults else [card()]
    game = staged([KILLER, *others], enemies, hand=[held], edition="classic")
    index = 1 if "missing" in faults else 0
    return game, place(index) if kind == "place" else cast(3 if "side" in faults else 0, index)


def _by_hero(kind, faults):
    name, right = ("Empress Thorina", 0) if kind == "enemy-row-hero" else ("King Mudface", 3)
    cost = 1
    if "mana" in faults:
        cost = 28 if "spent" in faults else 56
    game = staged([KILLER], [card(), card()], hero=spell(name, cost))
    if "spent" in faults:
        game.play(hero_ability(right))
    return game, hero_ability(3 - right if "side" in faults else right)


def _by_minion(kind, faults):
    name = {"hostile": "The Cursed One", "friendly": "Disciple"}.get(kind, "Berserker")
    actor = card("Berserker" if "plain" in faults else name, attack=0)
    tanks = [card("Goliath")] if "tank" in faults else []
    game = staged([KILLER, actor], [card(), actor, *tanks])
    source = (0, 1) if "foreign" in faults else (3, 1)
    target = (3, 0) if (kind == "friendly") != ("side" in faults) else (0, 0)
    if "frozen" in faults and "foreign" in faults:
        game.play(hero_ability(0))
    elif "frozen" in faults:
        game = _with_frozen_actor(actor, tanks)
    if "spent" in faults:
        game.play(attack(source, (1, 0) if tanks else (0, 0)))
    if "missing" in faults and (kind == "attack-hero" or faults & {"side", "tank"}):
        source = (source[0], 4)
    elif "missing" in faults:
        target = (target[0], 4)
    if kind == "attack-hero":
        return game, attack_hero(source)
    return game, (attack if kind == "attack" else ability)(source, target)


def _with_frozen_actor(actor, tanks):
    """Classic Lord Royce freezes the strongest minion alone, which leaves the killer free to act."""
    game = staged([KILLER, {**actor, "attackDamage": 31}], [card(), actor, *tanks], edition="classic")
    return game.play(END, hero_ability(3), END)
