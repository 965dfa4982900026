"""Ways to make plans smaller. Each gives a rough result, which `repaired` then makes playable."""

from collections.abc import Callable, Collection, Iterator
from itertools import accumulate

from gamebatch.games.gwentstone.actions.moves import (
    EndPlayerTurn,
    PlaceCard,
    UseAttackHero,
)
from gamebatch.games.gwentstone.engine.pieces import Card, Stats
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.state import opponent_of
from gamebatch.games.gwentstone.testing.plans import Intent, Plan
from gamebatch.kit import take_step

Plans = list[Plan]


def keeping(plans: Plans, keep: Callable[[Intent], bool]) -> Plans:
    return [plan._replace(intents=[it for it in plan.intents if it.pinned or keep(it)]) for plan in plans]


def without_turn_ends(plans: Plans) -> Plans:
    """With no ends of turn but those that the repair puts back."""
    return keeping(plans, lambda intent: not isinstance(intent.action, EndPlayerTurn))


def without_cards(plans: Plans, ids: Collection[str]) -> Plans:
    """A deck keeps at least one card, since few engines expect an empty one."""
    return [
        plan._replace(
            decks=tuple([card for card in deck if card.id not in ids] or deck[:1] for deck in plan.decks)
        )
        for plan in keeping(plans, lambda intent: not any(card in ids for card in intent.cards.values()))
    ]


def in_order_of_use(plans: Plans, drop_unused: bool) -> Plans:
    used = [card for plan in plans for intent in plan.intents for card in intent.cards.values()]
    rank = {card: index for index, card in enumerate(dict.fromkeys(used))}
    ordered = [
        plan._replace(
            decks=tuple(sorted(deck, key=lambda card: rank.get(card.id, len(rank))) for deck in plan.decks)
        )
        for plan in plans
    ]
    return without_cards(ordered, set(card_ids(plans)) - set(rank)) if drop_unused else ordered


def card_ids(plans: Plans) -> list[str]:
    return list(dict.fromkeys(card.id for plan in plans for deck in plan.decks for card in deck))


def with_stats(plans: Plans, change: Callable[[Card], Stats]) -> Plans:
    def new(card: Card) -> Card:
        return Card(card.id, card.type, change(card))

    return [
        plan._replace(
            decks=tuple(list(map(new, deck)) for deck in plan.decks),
            heroes=(new(plan.heroes[0]), new(plan.heroes[1])),
        )
        for plan in plans
    ]


def cheapened(plans: Plans) -> Iterator[Plans]:
    """Everything free, so that nothing waits for mana, or else all but what the pinned commands pay for."""
    paid = {
        intent.cards.get("hand_index", plan.heroes[intent.player - 1].id)
        for plan in plans
        for intent in plan.intents
        if intent.pinned
    }

    def priced(price: int) -> Plans:
        return with_stats(plans, lambda card: card.stats._replace(mana=price if card.id in paid else 0))

    # The running sums are all the mana there is in each early round.
    return map(priced, (0, *accumulate(range(1, 8)), 99))


def with_fights_baked_in(plans: Plans, ruleset: Ruleset) -> Plans:
    """The last game's minions start with the stats they have in its deciding turn, and earlier fights go."""
    plan = plans[-1]
    deciding = next((index for index, intent in enumerate(plan.intents) if intent.pinned), len(plan.intents))
    turn_ends = (index for index in range(deciding) if isinstance(plan.intents[index].action, EndPlayerTurn))
    turn_start = max(turn_ends, default=0)
    state = plan.opening(ruleset)
    kept, dead = [], set()
    for intent in plan.intents[:turn_start]:
        events = take_step(state, intent.action).events
        dead |= {event["card"] for event in events if event["event"] == "died"}
        if any(event["event"] in ("placed", "frozen", "stolen", "turnEnd", "secretSet") for event in events):
            kept.append(intent)
    now = {
        unit.card.id: unit.card.stats._replace(attack=unit.attack, health=unit.health)
        for unit in state.minions()
    }
    baked = [*plans[:-1], plan._replace(intents=kept + plan.intents[turn_start:])]
    return without_cards(with_stats(baked, lambda card: now.get(card.id, card.stats)), dead)


def with_one_blow(plans: Plans, index: int, ruleset: Ruleset) -> Plans:
    """A game's last attack on a hero deals all the damage that the hero took, and its other fights go."""
    plan = plans[index]
    blows = [
        intent for intent in plan.intents if isinstance(intent.action, UseAttackHero) and not intent.failing
    ]
    if not blows or "attacker" not in blows[-1].cards:
        return plans
    state = plan.opening(ruleset)
    for intent in plan.intents:
        intent.action.perform(state)
    last, striker = blows[-1], blows[-1].cards["attacker"]
    total = ruleset.settings.hero_health - state.player(opponent_of(last.player)).hero.health

    def stays(intent: Intent) -> bool:
        places_striker = isinstance(intent.action, PlaceCard) and striker in intent.cards.values()
        return intent is last or places_striker

    short = [*plans[:index], *keeping([plan], stays), *plans[index + 1 :]]
    return with_stats(
        short, lambda card: card.stats._replace(attack=total) if card.id == striker else card.stats
    )
