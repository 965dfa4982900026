"""Attached effects, and keeping each stat at its base plus its modifiers (section 10 of the rules)."""

from copy import copy
from functools import lru_cache

from gamebatch.games.gwentstone.engine.events import announce_attachment, announce_unit
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, Attachment, Card, CardType, Unit
from gamebatch.games.gwentstone.engine.programs import TALLY, Aura, Modifier, Program
from gamebatch.games.gwentstone.engine.reactions import OFF_TABLE, ZONES, frame_for
from gamebatch.games.gwentstone.engine.rules import DOUBLE_ATTACK, TANK, UNTARGETABLE
from gamebatch.games.gwentstone.engine.state import Frame, State

# An aura has no steps. Its frame only says whose it is.
_AURA = Program("", "aura", "10.3", ())


def attach(state: State, attached: Attachment, rule: str) -> None:
    """Add an attached effect, and give it its place in the order."""
    if attached.lasting is TALLY:
        state.attached += (attached,)
        return
    attached = attached._replace(entered=state.entered)
    state.entered += 1
    state.attached += (attached,)
    announce_attachment(state, "attached", rule, attached)


def buff_in_secret(state: State, buff: Attachment, rule: str) -> None:
    """Add a buff that only those learn of who see its card. Lasting ones add up, so that they stay few."""
    for at, old in enumerate(state.attached):
        is_alike = old.lasting is buff.lasting and old.card is buff.card and not old.entered
        if is_alike and old.modifier and buff.modifier and not buff.lasting.until:
            more, had = buff.modifier, old.modifier
            total = more._replace(
                attack=had.attack + more.attack, health=had.health + more.health, cost=had.cost + more.cost
            )
            buff = buff._replace(modifier=total)
            state.attached = state.attached[:at] + state.attached[at + 1 :]
            break
    state.attached += (buff,)
    announce_attachment(state, "attached", rule, buff)


def apply_grants(state: State) -> None:
    """Give each minion the type of its card, with the ability and the tags that it has been granted."""
    for minion in state.minions():
        minion.type = minion.card.type.silenced if minion.type.is_silenced else minion.card.type
        for each in state.attached:
            if each.card is minion.card and (each.lasting.ability or each.lasting.tags):
                minion.type = _granted(minion.type, each.lasting.ability, each.lasting.tags)


@lru_cache(maxsize=1024)
def _granted(card: CardType, ability: Program | None, tags: frozenset[str]) -> CardType:
    richer = copy(card)
    richer.tags = card.tags | tags
    if ability:
        richer.has_ability, richer.ability, richer.aim = True, ability, ability.written["aim"]
        richer.aims_at_enemies = richer.aim.startswith("enemy")
    return richer


def recompute(state: State) -> None:
    """Apply buffs, and then auras from the oldest on. Each sees the stats as those before it left them."""
    units = state.units()
    before = [(unit.attack, unit.health, unit.keywords) for unit in units]
    if state.ruleset.has_grants:
        apply_grants(state)
    bonuses = (
        [unit.marks.health_bonus for unit in units] if state.ruleset.settings.buffs_absorb_damage else []
    )
    _add_up(state, units)
    # Auras may read health, so they are worked out again.
    if bonuses and sum(map(_take_damage_along, units, bonuses)):
        _add_up(state, units)
    for unit, (attack, health, keywords) in zip(units, before, strict=True):
        for stat, old, new in (("attack", attack, unit.attack), ("health", health, unit.health)):
            if new != old:
                announce_unit(state, "changed", "10.2", unit, stat=stat, before=old, after=new)
        if keywords != unit.keywords:
            announce_unit(state, "keywordsChanged", "10.2", unit, keywords=sorted(unit.keywords))


def _take_damage_along(unit: Unit, earlier_bonus: int) -> int:
    """The health that modifiers no longer add takes as much damage with it. Returns how much."""
    ended = max(0, earlier_bonus) - max(0, unit.marks.health_bonus)
    healed = max(0, min(ended, unit.card.stats.health - unit.base("health")))
    unit.health += healed
    return healed


def _add_up(state: State, units: list[Unit]) -> None:
    totals = _Totals(state, units)
    for player in state.players:
        for card in player.hand:
            if change := card.type.cost_change:
                totals.add(card, Modifier(cost=change(state, Frame(_AURA, player.number, None, {}))))
    for attached in state.attached:
        if attached.modifier and attached.card:
            totals.add(attached.card, attached.modifier)
    # A selector's tie is no event here, since nothing has happened.
    listener, state.events = state.events, None
    for aura, frame in _auras(state):
        for target, modifier in aura(state, frame):
            totals.add(target.card if isinstance(target, Unit) else target, modifier)
    state.events = listener
    totals.finish()


def _auras(state: State) -> list[tuple[Aura, Frame]]:
    found = [
        (unit.entered, aura, Frame(_AURA, unit.owner, unit, {}, unit.row))
        for unit in state.units()
        for aura in unit.type.auras
    ]
    for attached in state.attached:
        for aura in attached.lasting.auras:
            frame = frame_for(state, attached, _AURA, {})
            if frame.unit or not attached.card:
                found.append((attached.entered, aura, frame))
    for zone in ZONES if state.ruleset.aura_zones else ():
        for player in state.players if zone in state.ruleset.aura_zones else ():
            found += [
                (OFF_TABLE, aura, Frame(_AURA, player.number, None, {"self": [card]}))
                for card in player.acting_from(zone)
                for where, aura in card.type.zone_auras
                if where == zone
            ]
    return [(aura, frame) for _, aura, frame in sorted(found, key=lambda entry: entry[0])]


class _Totals:
    """The stats of all that is in play, while modifiers are added to their bases."""

    def __init__(self, state: State, units: list[Unit]) -> None:
        self.state = state
        self.units = {unit.card: unit for unit in units}
        self.bases = {unit.card: (unit.base("attack"), unit.base("health")) for unit in units}
        # These may go below 0 on the way.
        self.attacks = {card: attack for card, (attack, _) in self.bases.items()}
        self.costs: dict[Card, int] = {}
        for unit in units:
            unit.attack, unit.health = self.bases[unit.card]
            _set_keywords(unit, (unit.type.keywords | {TANK}) if unit.type.tank else unit.type.keywords)

    def add(self, card: Card, modifier: Modifier) -> None:
        unit = self.units.get(card)
        if modifier.cost and (unit is None or unit.row == HERO_ROW):
            self.costs[card] = self.costs.get(card, card.mana) + modifier.cost
        if unit is None:
            return
        unit.health += modifier.health
        if unit.row != HERO_ROW:
            self.attacks[card] += modifier.attack
            unit.attack = max(0, self.attacks[card])
            _set_keywords(unit, (unit.keywords | modifier.gains) - modifier.loses)

    def finish(self) -> None:
        self.state.costs = {card: max(0, cost) for card, cost in self.costs.items()}
        for card, unit in self.units.items():
            attack, health = self.bases[card]
            attack, health = unit.attack - attack, unit.health - health
            if attack != unit.marks.attack_bonus or health != unit.marks.health_bonus:
                unit.marks = unit.marks._replace(attack_bonus=attack, health_bonus=health)
            # What its card says is not repeated among its keywords.
            if unit.type.tank and TANK not in unit.type.keywords:
                unit.keywords -= {TANK}
            if unit.marks.attacks_this_turn:
                unit.spent = unit.marks.attacks_this_turn >= (2 if DOUBLE_ATTACK in unit.keywords else 1)
        for player in self.state.players:
            player.tanks = len([minion for row in player.rows for minion in row if minion.tank])


def _set_keywords(unit: Unit, keywords: frozenset[str]) -> None:
    unit.keywords = keywords
    # A tank that cannot be aimed at would leave the enemy nothing to aim at.
    unit.tank = TANK in keywords and UNTARGETABLE not in keywords
