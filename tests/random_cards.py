"""Cards put together at random from sections 10 and 11 of the rules, and games that use them."""

import random

import gamebatch
from gamebatch.games.gwentstone.effects.event_types import EVENT_TYPES
from tests.packs import card, do, hit, on, pack, random_scenario
from tests.support import write

# From this seed on, the cards use section 11 too.
FAR = 1000
KEYWORDS = ["tank", "doubleAttack", "untargetable", "cannotAttack"]
GROUPS = ["minions", "friendlyMinions", "enemyMinions"]
ZONES = ["table", "otherRow", "hand", "hand", "deck", "deckTop", "graveyard"]
MOMENTS = ["turnEnd", "yourTurnStart", "opponentTurnEnd", "roundStart"]


def modifier(rng):
    key = rng.choice(["attack", "health", "gains", "loses"])
    return {key: [rng.choice(KEYWORDS)] if key in ("gains", "loses") else rng.choice([-2, -1, 1, 2])}


def aura(rng, has_self=True):
    if rng.random() < 0.25:
        return {"target": rng.choice(["hand", "enemyHand", "ownHero"]), "cost": rng.choice([-1, 1])}
    group = rng.choice(GROUPS + (["self", "neighbours", "otherMinions"] if has_self else []))
    target = {"from": group, "where": "it.attack >= 2"} if rng.random() < 0.3 else group
    return {"target": target, **modifier(rng)}


def duration(rng):
    return {"until": rng.choice(MOMENTS), "times": rng.randint(1, 2)}


def effect(rng, depth=0, may_ask=True):
    minion = {"from": rng.choice(GROUPS), "random": 1}
    zone = rng.choice(["deck", "enemyDeck", "graveyard", "enemyGraveyard", "hand"])
    cards = {"from": zone, **rng.choice([{"first": 3}, {"where": "it.minion"}, {"random": 2}])}
    one_card = {"from": zone, "random": 1}
    to = rng.choice(ZONES)
    options = [
        hit(minion, 2),
        do("heal", target=minion, amount=2),
        do("silence", target=minion),
        do("move", card=rng.choice([minion, one_card]), to=to, player=rng.choice(["owner", "you"])),
        do("create", card=rng.choice([minion, one_card, {"from": "allCards", "random": 1}]), to=to),
        do("buff", target=minion, **modifier(rng), **rng.choice([{}, duration(rng)])),
        do(
            "buff",
            target={"from": rng.choice(["hand", "enemyHand", "deck"]), "random": 2},
            cost=-1,
            **rng.choice([{}, duration(rng)]),
        ),
        do("attach", to="you", auras=[aura(rng, False)], **duration(rng)),
        do("attach", to=minion, auras=[aura(rng)]),
    ]
    if depth < 2:
        later = effect(rng, depth + 1)
        options.append(do("attach", then=later, **duration(rng)))
        options.append(do("attach", to=minion, triggers=[on("turnEnd", later)], **duration(rng)))
    if depth < 2 and may_ask:
        name, pause = f"pick{depth}", do("may", by="opponent", then=effect(rng, depth + 1))
        discover = {"from": "allCards", "random": 3}
        for source, verb in ((cards, "move"), (cards, "move"), (discover, "create")):
            then = rng.sample([do(verb, card=name, to=to), pause], 2)
            options.append(do("choose", then=then, **{"from": source, "as": name}))
    return rng.choice(options)


def trigger(rng):
    event = rng.choice(
        ["placed", "placed", "died", "damaged", "summoned", "wouldDie", "wouldBeDamaged", "wouldAttack"]
    )
    filters = {"of": rng.choice(["friendlyMinion", "enemyMinion"])}
    if event.startswith("would"):
        return on(event, rng.choice([do("cancel"), effect(rng, may_ask=False)]), **filters)
    return on(event, effect(rng), **filters)


def random_cards(rng):
    cards = []
    for number in range(6):
        triggers = [on(rng.choice(["placed", "died"]), effect(rng)), trigger(rng) | {"once": True}]
        parts = {"auras": [aura(rng)][: number % 2], "keywords": rng.sample(KEYWORDS, rng.randrange(2))}
        stats = {
            "row": rng.choice(["front", "back"]),
            "health": rng.randint(1, 4),
            "attackDamage": rng.randint(1, 3),
        }
        cards.append(card(f"Minion {number}", *triggers, **parts, **stats))
    weather = do("attach", to="row", auras=[{"target": "row", **modifier(rng)}], **duration(rng))
    abilities = {"nothing": effect(rng), "anyRow": weather, "anyMinion": [hit("target"), effect(rng)]}
    for aim, written in abilities.items():
        cards.append(
            {"name": f"Spell {aim}", "kind": "spell", "mana": 1, "ability": {"aim": aim, "effect": written}}
        )
    return cards + [
        {"name": f"Secret {n}", "kind": "secret", "mana": n, "triggers": [trigger(rng)]} for n in range(3)
    ]


def count(rng):
    event = rng.choice(["played", "died", "cast", "damaged", "drawn", "discarded", "manaGained"])
    return (
        f"count({rng.choice(['you', 'opponent', 'either'])}.{event}.{rng.choice(['thisTurn', 'thisGame'])})"
    )


def far_effect(rng, may_ask=True):
    minion = {"from": rng.choice(GROUPS), "random": 1}
    past = {
        "from": rng.choice(["either.died.thisGame", "you.cast.thisGame"]),
        rng.choice(["random", "last"]): 1,
    }
    ability = {"aim": "enemyMinion", "effect": [hit("target"), effect(rng, 1)]}
    options = [
        do("steal", target=minion, **duration(rng)),
        do("grant", target=minion, triggers=[on("died", effect(rng, 1))], ability=ability, tags=["Elf"]),
        do("create", card=past, to=rng.choice(["table", "hand"])),
        do("move", card={"from": "deadMinions", "random": 1}, to="table"),
        do("discard", card={"from": rng.choice(["hand", "enemyHand"]), "random": 1}),
        do("draw", amount=2),
        do("if", condition=f"{count(rng)} % 4 == 0", then=do("extraTurn")),
        hit(minion, count(rng)),
        effect(rng, 1, may_ask),
    ]
    pick = do("choose", then=do("create", card="chosen"), **{"from": "either.died.thisGame"})
    return rng.choice(options + [pick] * may_ask)


def far_trigger(rng, zone=None):
    event = rng.choice(
        [name for name in EVENT_TYPES if name not in ("changed", "wouldDraw")] + ["turnEnd"] * 9
    )
    kind = EVENT_TYPES[event]
    options = [far_effect(rng, not kind.is_before)]
    options += [do("cancel")] * kind.is_before + [do("change", amount=2)] * (
        kind.is_before and kind.has_amount
    )
    options += [do("redirect", target={"from": "minions", "random": 1})] * (
        event in ("wouldAttack", "wouldCast")
    )
    options += [do("buff", target="card", cost=-1), do("move", card="card", to="deck")] * kind.has_card
    if zone:
        options += [do("buff", target="self", attack=1)] * 2 + [do("move", card="self", to=rng.choice(ZONES))]
    keys = {
        "of": rng.choice([name for name in kind.filters if name != "self"]),
        **({"in": zone} if zone else {}),
    }
    keys |= rng.choice([{"once": True}, {"first": event != "condition"}, {"every": 2}])
    return on(
        event,
        rng.choice(options),
        **keys,
        **({"if": f"{count(rng)} % 2 == 1"} if event == "condition" else {}),
    )


def far_cards(rng):
    cards = random_cards(rng)
    for record in cards:
        zone = rng.choice(["hand", "hand", "deck", "graveyard"])
        own = on(rng.choice(["drawn", "discarded"]), far_effect(rng), of="self")
        in_play = [far_trigger(rng)] if record["kind"] != "spell" else []
        record["triggers"] = [
            *record.get("triggers", ()),
            *in_play,
            far_trigger(rng, zone),
            *[own][: rng.randrange(2)],
        ]
        if rng.random() < 0.3:
            record["auras"] = [*record.get("auras", ()), aura(rng, False) | {"in": zone}]
        if record["kind"] == "spell":
            record["ability"]["effect"] = [record["ability"]["effect"], far_effect(rng)]
    return [*cards, {"name": "Rule", "kind": "rule", "triggers": [far_trigger(rng)]}]


def random_game(seed, most=50):
    """Return the cards by name, and each state of a game with its move. Writes to the current folder."""
    rng = random.Random(seed)
    cards = {record["name"]: record for record in (far_cards if seed >= FAR else random_cards)(rng)}
    write(f"random{seed}.json", pack(*cards.values()))
    state = gamebatch.create_game(
        random_scenario(
            seed, [name for name in cards if name != "Rule"], ["Lord Royce"], packs=[f"random{seed}.json"]
        )
    )
    steps = []
    while not state.is_over and len(steps) < most:
        steps.append((state, rng.choice(gamebatch.legal_actions(state))))
        state = gamebatch.apply(*steps[-1]).state
    return cards, steps
