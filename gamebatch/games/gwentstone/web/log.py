"""The log as a player reads it: what has happened, without the engine's bookkeeping."""

from gamebatch.games.gwentstone.web.places import without_coordinates
from gamebatch.kit import Event

_BOOKKEEPING = ("turnEnd", "tied", "asked")
_PAID = ("5.1", "5.5", "5.6", "5.8")


def log_line(sentence: str, event: Event, names_by_id: dict[str, str]) -> str:
    """It is empty for an event that tells a player nothing that the board does not."""
    name, player = event["event"], f"player {event['player']}"
    if name in _BOOKKEEPING or (name == "attached" and not event["effect"]):
        return ""
    if name == "manaChanged":
        # Paying for a move, and a round's mana, go without saying.
        is_usual = event["rule"] == "3.1" or (event["rule"] in _PAID and event["amount"] < 0)
        verb = "gains" if event["amount"] > 0 else "loses"
        return "" if is_usual or not event["amount"] else f"{player} {verb} {abs(event['amount'])} mana"
    if name == "changed":
        return "" if event["before"] == event["after"] else sentence
    if name == "attacked":
        attacker = names_by_id.get(event["source"], "minion").removeprefix("The ")
        return f"player {3 - event['player']}'s {attacker} attacks {event['name']}"
    if name in ("triggered", "died"):
        return f"{player}'s {event['name'].removeprefix('The ')} {'dies' if name == 'died' else 'triggers'}"
    if name == "used" and "row" in event:
        sentence = f"{player} uses {event['name']} on row {event['row']}"
    if name == "damaged" and event["health"] <= 0:
        sentence = f"{event['name']} takes {event['amount']} damage"
    lines = {
        "roundStart": "round {round}",
        "turnStart": player + "'s turn",
        "attached": "{effect} takes effect" + (" on {name}" if "name" in event else ""),
    }
    return lines[name].format_map(event) if name in lines else without_coordinates(sentence, event)
