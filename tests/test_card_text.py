"""Rules text and prompts."""

import random
import re

import pytest

import gamebatch
from gamebatch.games.gwentstone.effects.event_types import EVENT_TYPES
from tests.packs import card, do, hit, on, pack, place
from tests.random_cards import far_cards
from tests.rules.far_cards import RECIPES, Game, cast, spell
from tests.support import write

SHIPPED = {
    "The Ripper": "Ability: Give an enemy minion -2 attack.",
    "The Cursed One": "Ability: Swap an enemy minion's attack and health.",
    "Empress Thorina": "Ability: Destroy the minion with the highest health in an enemy row.",
    "Ember Archer": "When you place this, deal 2 damage to an enemy.",
    "Night Piper": "When you place this, place a minion from your hand for free, then do that again.",
    "Toll Keeper": "When you place this, your opponent discards a card.",
    "Storm Coil": "At the start of your turn, put a charge counter on this. "
    "Ability: Deal 2 damage to an enemy minion for each charge counter on this, "
    "then remove all charge counters from this.",
    "Candle Scholar": "When you place this, if your deck is not empty, "
    "you may deal 2 damage to your hero and draw a card.",
    "Landslide": "For each minion in an enemy row, if it has 2 or less health, destroy it; "
    "otherwise, set its health to 2.",
    "Quartermaster": "Your minions cost 1 less.",
    "Marsh Leech": "Whenever this deals damage, restore that much health to your hero.",
    "Pack Wolf": "This has +1 health for each other Beast.",
    "Tripwire": "Secret: When an enemy minion would attack, cancel the attack.",
    "Cutpurse": "When you place this, if you have played another card this turn, "
    "deal 2 damage to the enemy hero.",
    "Bone Giant": "Costs 1 less for each minion that has died this game.",
    "Sapling": "While this is in your hand, it gains 1 health at the end of your turn.",
    "Old Mentor": "While this is in your graveyard, your spells cost 1 less.",
    "Firecracker": "When you draw this, deal 2 damage to the enemy hero.",
    "Rag Picker": "Whenever you discard a card, this gains 1 attack.",
    "Scribe": "After you cast a spell, draw a card.",
    "Mourner": "Your minions' death triggers fire twice.",
    "Muster": "After you place 5 minions, draw 3 cards.",
    "Charm": "Take control of an enemy minion until the end of the turn.",
    "Hoarder": "When you hold 10 or more cards, you win the game.",
    "Legacy": 'Give a minion "When this dies, draw a card."',
}
# What no printed card has: a name of the language, a dotted name, an operator, or a doubled space.
CODE = re.compile(r"[a-z][A-Z]|\w\.\w|[<>=*{}_]|  | [,.]|\bNone\b|\bchosen one\b|\bwhere\b")


def texts(*cards, packs=()):
    listed = gamebatch.list_cards("classic", packs=[*packs, write("pack.json", pack(*cards))])
    return {each["name"]: each["text"] for each in listed}


def pick(source, then, **keys):
    return do("choose", then=then, **{"from": source}, **keys)


def test_shipped_cards_and_recipes_read_as_printed_cards():
    found = texts(*RECIPES.values(), packs=["expansion", "arcana"])
    assert {name: found[name] for name in SHIPPED} == SHIPPED
    assert [text for text in found.values() if CODE.search(text)] == []


@pytest.mark.parametrize(
    ("effect", "text"),
    [
        (
            pick({"from": "hand", "where": "it.minion"}, do("play", card="chosen")),
            "Place a minion from your hand for free.",
        ),
        (
            do("buff", target="minions", attack=1, until="yourTurnEnd", times=2),
            "Give each minion +1 attack until the end of your next turn.",
        ),
        (pick("enemies", hit("chosen", 2)), "Deal 2 damage to an enemy."),
        (
            pick("enemies", [hit("chosen"), do("draw")]),
            "Choose an enemy: deal 1 damage to it, then draw a card.",
        ),
        (
            pick("enemyMinions", do("destroy", target="chosen"), by="opponent"),
            "Destroy an enemy minion of your opponent's choice.",
        ),
        (do("draw", amount="count(graveyard, it.minion)"), "Draw a card for each minion in your graveyard."),
        (
            do("move", card={"from": "deck", "first": 3}, to="graveyard"),
            "Put the top 3 cards of your deck into your graveyard.",
        ),
        (
            [do("if", condition="not (you.mana > 2 or yourTurn)", then=do("draw")), do("mana", amount=1)],
            "If you have 2 or less mana and it is your opponent's turn, draw a card. Then gain 1 mana.",
        ),
        (
            do("if", condition="count(enemyMinions) == 0", then=[do("draw"), do("mana", amount=-1)]),
            "If your opponent has no minions, draw a card, then lose 1 mana.",
        ),
        (
            do("destroy", target={"from": "minions", "where": "it.attack > 4 or it.frozen"}),
            "Destroy each minion that has 5 or more attack or is frozen.",
        ),
        (
            do("attach", auras=[{"target": "minions", "attack": 1, "health": 2}]),
            "From now on, minions have +1 attack and +2 health.",
        ),
    ],
)
def test_an_effect_in_words(effect, text):
    assert texts(spell("A", effect))["A"] == text


@pytest.mark.parametrize(
    ("change", "text"),
    [
        ("-count(graveyard, it.minion)", "Costs 1 less for each minion in your graveyard."),
        ("-2 if count(you.cast.thisTurn) > 0 else 0", "Costs 2 less if you have cast a spell this turn."),
        ("2 * count(enemyHand)", "Costs 2 more for each card in your opponent's hand."),
    ],
)
def test_a_cost_in_words(change, text):
    assert texts(card("A", costChange=change))["A"] == text


def test_every_event_and_filter_has_words_of_its_own():
    cards = [
        card(
            f"{event} {of}",
            on(event, do("draw"), of=of, **({"if": "yourTurn"} if event == "condition" else {})),
        )
        for event, kind in EVENT_TYPES.items()
        for of in kind.filters
    ]
    found = texts(*cards)
    found = [found[each["name"]] for each in cards]
    assert len(set(found)) == len(cards)
    assert [text for text in found if CODE.search(text)] == []


@pytest.mark.parametrize("seed", range(20))
def test_any_card_has_a_text_that_is_no_code(seed):
    assert [text for text in texts(*far_cards(random.Random(seed))).values() if CODE.search(text)] == []


@pytest.mark.parametrize(
    ("move", "prompt"),
    [
        (place("Toll Keeper"), "Choose a card to discard."),
        (place("Night Piper"), "Choose a minion from your hand to place for free."),
        (place("Ember Archer"), "Choose an enemy to deal 2 damage to."),
        (place("Candle Scholar"), "Deal 2 damage to your hero and draw a card?"),
        (cast("Toll"), "Choose a friendly minion to destroy."),
        (cast("Deal"), "Deal 3 damage to your hero? If not, your opponent draws 2 cards."),
    ],
)
def test_a_prompt_is_worded_for_the_player_who_answers(move, prompt):
    game = Game(
        spell("Toll", pick("enemyMinions", do("destroy", target="chosen"), by="opponent")),
        spell("Deal", do("may", by="opponent", then=hit("enemyHero", 3), **{"else": do("draw", amount=2)})),
        table=[["Wall"], [], [], []],
        hands=[[move["card"], "Pawn"], ["Pawn"]],
        decks=(["Pawn"], []),
    )
    game.play(move)
    assert game.view["choice"]["prompt"] == prompt


GROUPS = [
    "self",
    "subject",
    "source",
    "minions",
    "hand",
    "enemyDeck",
    "ownHero",
    "enemies",
    "deadMinions",
    "allCards",
]
HISTORY = [
    "you.played.thisTurn",
    "either.died.thisGame",
    "opponent.damaged.thisGame",
    "you.manaGained.thisTurn",
]


def number(rng, depth, names):
    stat = (
        rng.choice(names)
        + "."
        + rng.choice(["attack", "health", "mana", "wounds", "row", "counters.red", "attacks"])
    )
    options = [
        stat,
        str(rng.randint(-2, 3)),
        rng.choice(["round", "amount", "you.mana", "opponent.deck", "thisRow"]),
    ]
    if depth:
        one, other, group = (
            number(rng, depth - 1, names),
            number(rng, depth - 1, names),
            rng.choice(GROUPS + HISTORY),
        )
        options += [
            f"({one} {rng.choice(['+', '-', '*', '//', '%'])} {other})",
            f"-{one}",
            f"min({one}, {other})",
        ]
        options += [f"count({group})", f"count({group}, {condition(rng, depth - 1, ['it'])})"]
        options += [
            f"sum({group}, {number(rng, 0, ['it'])})",
            f"({one} if {condition(rng, depth - 1, names)} else {other})",
        ]
    return rng.choice(options)


def condition(rng, depth, names):
    name, sign = rng.choice(names), rng.choice(["==", "!="])
    options = [f"{name}.{rng.choice(['minion', 'tank', 'front', 'tags.Elf', 'frozen'])}", "yourTurn", "true"]
    options += [
        f"{name} {sign} {rng.choice(GROUPS)}",
        f"'spell' {sign} {name}.{rng.choice(['kind', 'name'])}",
    ]
    options += [
        f"{number(rng, depth, names)} {rng.choice(['<', '<=', '>', '>=', sign])} {number(rng, 0, names)}"
    ] * 4
    if depth:
        one, other = condition(rng, depth - 1, names), condition(rng, depth - 1, names)
        options += [
            f"({one} {rng.choice(['and', 'or'])} {other})",
            f"(not {one})",
            f"(({one}) {sign} ({other}))",
        ] * 2
        options += [f"({one} if {other} else false)"]
    return rng.choice(options)


def selector(rng, depth=2):
    if not depth or rng.random() < 0.3:
        return rng.choice(GROUPS + HISTORY)
    keys = {
        "where": condition(rng, 1, ["it", "self"]),
        "most": number(rng, 1, ["it"]),
        "first": 2,
        "last": 1,
        "random": 2,
    }
    return {"from": selector(rng, depth - 1), **dict(rng.sample(list(keys.items()), rng.randrange(3)))}


def test_any_expression_and_selector_has_a_text():
    rng, worded = random.Random(1), 0
    for _ in range(600):
        amount, target = number(rng, 2, GROUPS), selector(rng)
        effect = rng.choice(
            [
                hit(target, amount),
                do("buff", target=target, attack=amount, cost=amount, until="TURNEND", times=amount),
                pick(target, do("create", card="chosen", amount=amount, to="Hand")),
                do("forEach", then=do("move", card="each", to="deck"), **{"in": target}),
                do("attach", to=target, auras=[{"target": target, "health": 1}], comment=None),
            ]
        )
        try:
            text = texts(card("A", on("damaged", effect, of="anyone", **{"if": condition(rng, 2, GROUPS)})))[
                "A"
            ]
        except gamebatch.ScenarioError:
            continue
        worded += 1
        assert not CODE.search(text), text
    assert worded > 150
