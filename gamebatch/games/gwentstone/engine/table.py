"""Every change to a minion or a hero. `rule` is the rule that causes it, and `source` the unit."""

from gamebatch.games.gwentstone.engine.events import (
    announce_card,
    announce_unit,
    end_attachments,
    end_attachments_of,
    knowers_of,
    raise_triggers,
)
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, Card, CardType, Unit
from gamebatch.games.gwentstone.engine.programs import LOAN
from gamebatch.games.gwentstone.engine.proposals import may_happen
from gamebatch.games.gwentstone.engine.rules import MAX_STAT, ROWS
from gamebatch.games.gwentstone.engine.state import ROW_OWNERS, State


def add_minion(state: State, card: Card, row: int) -> Unit:
    """Put a new minion at the right end of a row, with no event."""
    minion = Unit(card, ROW_OWNERS[row], row, state.entered)
    state.entered += 1
    state.rows[row].append(minion)
    if minion.tank:
        state.players[minion.owner - 1].tanks += 1
    return minion


def place(state: State, card: Card, row: int, rule: str, event: str = "placed") -> None:
    """Put a new minion at the right end of a row, and announce it."""
    minion = add_minion(state, card, row)
    if state.observed:
        announce_unit(state, event, rule, minion, x=row, y=len(state.rows[row]) - 1)


def damage(state: State, unit: Unit, amount: int, rule: str, source: Unit | None) -> None:
    """Deal damage, unless a counter prevents it. A minion left with no health dies at once."""
    if amount <= 0 or not unit.present:
        return
    if state.observed:
        amount = _propose(state, "wouldBeDamaged", unit, source, amount) or 0
        if amount <= 0 or not unit.present:
            return
    if unit.counters and (shield := _shield_of(state, unit)):
        announce_unit(state, "prevented", "9.9", unit, source, amount=amount)
        add_counters(state, unit, shield, -1, "9.9", None)
        return
    unit.health -= amount
    if state.observed:
        announce_unit(state, "damaged", rule, unit, source, amount=amount, health=unit.health)
        if source and "dealtDamage" in state.ruleset.trigger_events:
            raise_triggers(state, "dealtDamage", source, {"target": [unit]}, amount)
    if unit.health <= 0:
        destroy(state, unit, rule, source)


def heal(state: State, unit: Unit, amount: int, rule: str, source: Unit | None) -> None:
    """Give back health, until the unit's base is what its card says."""
    if amount > 0 and unit.present and unit.base("health") < unit.card.stats.health:
        amount = _propose(state, "wouldBeHealed", unit, source, amount) or 0
    amount = min(amount, unit.card.stats.health - unit.base("health"))
    if amount > 0 and unit.present:
        unit.health += amount
        announce_unit(state, "healed", rule, unit, source, amount=amount, health=unit.health)


def _propose(state: State, event: str, unit: Unit, source: Unit | None, amount: int = 0) -> int | None:
    return may_happen(state, event, unit, {"source": [source] if source else []}, amount)


def _shield_of(state: State, unit: Unit) -> str | None:
    """Return the first type of counter on the unit that prevents damage."""
    for kind in state.ruleset.shields:
        if kind in unit.counters:
            return kind
    return None


def set_stat(state: State, unit: Unit, stat: str, value: int, rule: str, source: Unit | None) -> None:
    """Set the base of health or attack, which is not damage. The caller removes the dead with `bury`."""
    if not unit.present:
        return
    if abs(value) > MAX_STAT:
        value = MAX_STAT if value > 0 else -MAX_STAT
    if stat == "health":
        value += unit.marks.health_bonus
        before, unit.health = unit.health, value
    elif unit.row == HERO_ROW:
        return
    else:
        value = value if value > 0 else 0
        if unit.marks.attack_bonus:
            # No modifier takes attack below 0.
            unit.marks = unit.marks._replace(attack_bonus=max(unit.marks.attack_bonus, -value))
            value += unit.marks.attack_bonus
        before, unit.attack = unit.attack, value
    if state.observed:
        announce_unit(state, "changed", rule, unit, source, stat=stat, before=before, after=value)


def bury(state: State, unit: Unit, rule: str, source: Unit | None) -> None:
    """Destroy a minion if it has no health left."""
    if unit.health <= 0:
        destroy(state, unit, rule, source)


def destroy(state: State, minion: Unit, rule: str, source: Unit | None) -> None:
    """Take a minion off the table. A hero is left as it is."""
    if minion.row == HERO_ROW or not minion.present:
        return
    if state.observed:
        before = minion.health
        is_saved = _propose(state, "wouldDie", minion, source) is None
        if is_saved and (minion.health <= 0 or minion.health == before):
            set_stat(state, minion, "health", 1 - minion.marks.health_bonus, "10.8", None)
        if is_saved or not minion.present:
            return
        x, y = state.position_of(minion)
        announce_unit(state, "died", rule, minion, source, x=x, y=y)
        if state.ruleset.notes_the_dead:
            state.fallen += (minion.card,)
    remove(state, minion)
    state.players[minion.owner - 1].graveyard += (minion.card,)


def remove(state: State, minion: Unit) -> None:
    """Take a minion out of play, with all that is attached to it, and with no event."""
    state.rows[minion.row].remove(minion)
    if minion.tank:
        state.players[minion.owner - 1].tanks -= 1
    minion.present = False
    if state.attached:
        end_attachments_of(state, minion.card)


def silence(state: State, minion: Unit, rule: str, source: Unit | None) -> None:
    """Take away a minion's text, and all that has been done to it but damage (rule 10.5)."""
    if minion.row == HERO_ROW or not minion.present:
        return
    if _propose(state, "wouldBeSilenced", minion, source) is None or not minion.present:
        return
    end_attachments(state, lambda each: each.card is minion.card and each.lasting.role != LOAN, None)
    minion.type = minion.card.type.silenced
    minion.counters = {}
    announce_unit(state, "silenced", rule, minion, source)
    printed = minion.card.stats
    if minion.base("attack") != printed.attack:
        set_stat(state, minion, "attack", printed.attack, rule, source)
    if minion.base("health") > printed.health:
        set_stat(state, minion, "health", printed.health, rule, source)


def freeze(state: State, minion: Unit, rule: str, source: Unit | None) -> None:
    if minion.row != HERO_ROW and minion.present and not minion.frozen:
        if state.observed and (
            _propose(state, "wouldBeFrozen", minion, source) is None or not minion.present
        ):
            return
        minion.frozen = True
        if state.observed:
            announce_unit(state, "frozen", rule, minion, source)


def ready(state: State, unit: Unit, rule: str, source: Unit | None) -> None:
    """Thaw a unit, and let it act again."""
    if unit.present and (unit.frozen or unit.spent or unit.marks.attacks_this_turn):
        unit.frozen = unit.spent = False
        if unit.marks.attacks_this_turn:
            unit.marks = unit.marks._replace(attacks_this_turn=0)
        announce_unit(state, "readied", rule, unit, source)


def add_counters(state: State, unit: Unit, kind: str, amount: int, rule: str, source: Unit | None) -> None:
    """Add counters of one type. A negative amount removes them, down to 0."""
    before = unit.counters.get(kind, 0)
    after = max(0, min(before + amount, MAX_STAT))
    if unit.present and after != before:
        unit.counters = {name: count for name, count in (unit.counters | {kind: after}).items() if count}
        announce_unit(state, "countersChanged", rule, unit, source, type=kind, before=before, after=after)


def transform(state: State, hero: Unit, into: CardType, rule: str) -> None:
    """Turn a hero into another, which keeps its health and counters."""
    before = hero.type.name
    old, hero.card = hero.card, Card(hero.card.id, into, into.defaults)
    state.attached = tuple(
        each._replace(card=hero.card) if each.card is old else each for each in state.attached
    )
    hero.type = into
    announce_unit(state, "became", rule, hero, before=before)


def mirror_row(row: int) -> int:
    """Return the same row on the other side: front for front, and back for back."""
    return ROWS - 1 - row


def mirror_row_is_full(state: State, row: int) -> bool:
    return len(state.rows[mirror_row(row)]) >= state.ruleset.row_size


def move_to_mirror_row(state: State, minion: Unit, rule: str, source: Unit | None) -> None:
    """Give a minion to the other player, if the mirror row has room."""
    if minion.row == HERO_ROW or not minion.present or mirror_row_is_full(state, minion.row):
        return
    change_row(state, minion, mirror_row(minion.row), "stolen", rule, source)


def change_row(state: State, minion: Unit, row: int, event: str, rule: str, source: Unit | None) -> None:
    """Move a minion, as it is, to the right end of a row that has room."""
    state.rows[minion.row].remove(minion)
    state.rows[row].append(minion)
    if minion.tank:
        state.player(minion.owner).tanks -= 1
        state.player(ROW_OWNERS[row]).tanks += 1
    if state.attached and minion.owner != ROW_OWNERS[row]:
        end_attachments(state, lambda each: each.card is minion.card and each.lasting.role == LOAN, "11.10")
    minion.row = row
    minion.owner = ROW_OWNERS[row]
    if state.observed:
        x, y = state.position_of(minion)
        announce_unit(state, event, rule, minion, source, x=x, y=y)


def is_on_loan(state: State, minion: Unit) -> bool:
    return any(each.card is minion.card and each.lasting.role == LOAN for each in state.attached)


def give_back(state: State, minion: Unit) -> None:
    """End a loan. The minion is ready, since its owner's next turn may come at once (rule 11.10)."""
    mirror = mirror_row(minion.row)
    rows = [row for row in (mirror, mirror ^ 1) if len(state.rows[row]) < state.ruleset.row_size]
    if rows:
        minion.spent, minion.marks = False, minion.marks._replace(attacks_this_turn=0)
        change_row(state, minion, rows[0], "stolen", "11.10", None)
    else:
        destroy(state, minion, "11.10", None)


def has_room(state: State, card: Card, row: int) -> bool:
    """Whether a row can take a card. If not, that is announced."""
    if len(state.rows[row]) < state.ruleset.row_size:
        return True
    # The event is for the row's player, unless the card is hidden from them.
    owner, knowers = ROW_OWNERS[row], knowers_of(state, card)
    seen_by = {} if knowers is None or owner in knowers else {"seenBy": knowers}
    announce_card(state, "noRoom", "9.10", owner, card, row=row, **seen_by)
    return False
