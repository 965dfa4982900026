"""Every change to a minion or a hero. `rule` is the rule that causes it, and `source` the unit."""

from gamebatch.games.gwentstone.core.events import announce_unit
from gamebatch.games.gwentstone.core.pieces import HERO_ROW, Card, Unit
from gamebatch.games.gwentstone.core.rules import MAX_STAT, ROW_SIZE, ROWS
from gamebatch.games.gwentstone.core.ruleset import CardType
from gamebatch.games.gwentstone.core.state import ROW_OWNERS, State


def add_minion(state: State, card: Card, row: int) -> Unit:
    """Put a new minion at the right end of a row, with no event."""
    minion = Unit(card, ROW_OWNERS[row], row, state.entered)
    state.entered += 1
    _join_row(state, minion)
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
    if unit.counters and (shield := _shield_of(state, unit)):
        announce_unit(state, "prevented", "9.9", unit, source, amount=amount)
        add_counters(state, unit, shield, -1, "9.9", None)
        return
    unit.health -= amount
    if state.observed:
        announce_unit(state, "damaged", rule, unit, source, amount=amount, health=unit.health)
    if unit.health <= 0:
        destroy(state, unit, rule, source)


def _shield_of(state: State, unit: Unit) -> str | None:
    """Return the first type of counter on the unit that prevents damage."""
    for kind in state.ruleset.shields:
        if kind in unit.counters:
            return kind
    return None


def set_stat(state: State, unit: Unit, stat: str, value: int, rule: str, source: Unit | None) -> None:
    """Change health or attack, which is not damage. The caller removes the dead with `bury`."""
    if not unit.present:
        return
    value = max(-MAX_STAT, min(value, MAX_STAT))
    if stat == "health":
        before, unit.health = unit.health, value
    elif unit.row == HERO_ROW:
        return
    else:
        value = max(value, 0)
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
        x, y = state.position_of(minion)
        announce_unit(state, "died", rule, minion, source, x=x, y=y)
    _leave_row(state, minion)
    minion.present = False


def freeze(state: State, minion: Unit, rule: str, source: Unit | None) -> None:
    if minion.row != HERO_ROW and minion.present and not minion.frozen:
        minion.frozen = True
        if state.observed:
            announce_unit(state, "frozen", rule, minion, source)


def ready(state: State, unit: Unit, rule: str, source: Unit | None) -> None:
    """Thaw a unit, and let it act again."""
    if unit.present and (unit.frozen or unit.spent):
        unit.frozen = unit.spent = False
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
    hero.card = Card(hero.card.id, into, into.defaults)
    hero.type = into
    announce_unit(state, "became", rule, hero, before=before)


def mirror_row(row: int) -> int:
    """Return the same row on the other side: front for front, and back for back."""
    return ROWS - 1 - row


def mirror_row_is_full(state: State, row: int) -> bool:
    return len(state.rows[mirror_row(row)]) >= ROW_SIZE


def move_to_mirror_row(state: State, minion: Unit, rule: str, source: Unit | None) -> None:
    """Give a minion to the other player, if the mirror row has room."""
    if minion.row == HERO_ROW or not minion.present or mirror_row_is_full(state, minion.row):
        return
    _leave_row(state, minion)
    minion.row = mirror_row(minion.row)
    minion.owner = ROW_OWNERS[minion.row]
    _join_row(state, minion)
    if state.observed:
        x, y = state.position_of(minion)
        announce_unit(state, "stolen", rule, minion, source, x=x, y=y)


def _join_row(state: State, minion: Unit) -> None:
    state.rows[minion.row].append(minion)
    if minion.type.tank:
        state.player(minion.owner).tanks += 1


def _leave_row(state: State, minion: Unit) -> None:
    state.rows[minion.row].remove(minion)
    if minion.type.tank:
        state.player(minion.owner).tanks -= 1
