"""A position with every part that only the richer cards have."""


def scenario(setup, *actions, packs=("arcana",)):
    start = {"playerOneHero": "Lord Royce", "playerTwoHero": "King Mudface", "setup": setup}
    return {"packs": list(packs), "games": [{"startGame": start, "actions": list(actions)}]}


def command(name, **arguments):
    return {"command": name, **arguments}


BUSY = {
    "table": [
        [{"name": "Hush Owl", "buffs": [{"gains": ["cannotAttack"]}]}],
        [{"name": "Goliath", "silenced": True}, "Reed Stalker", {"name": "Marsh Leech", "wounds": 1}],
        ["Drum Major", {"name": "Twin Blade", "effects": ["War Crier"], "attacksThisTurn": 1}],
        ["Quartermaster"],
    ],
    "hands": [["Ember Bolt", "Pack Wolf", "Hailstorm"], ["Curio Dealer"]],
    "mana": [9, 9],
    "graveyards": [["Sentinel", "Berserker"], []],
    "secrets": [[], ["Tripwire"]],
    "playerEffects": [["Fuse Lighter"], []],
    "rowEffects": [[], [{"card": "Hailstorm", "times": 2}], [], []],
}
END = command("endPlayerTurn")
ATTACK = command("useAttackHero", cardAttacker={"x": 2, "y": 1})
BOLT = command("castSpellOnMinion", handIdx=0, cardAttacked={"x": 1, "y": 2})
