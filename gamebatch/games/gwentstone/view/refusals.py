"""Refusals as they are said to the player who made the move."""

from gamebatch.games.gwentstone.engine.rules import REFUSALS
from gamebatch.kit import Refusal

_RULES_BY_WORDS = {
    "That card is not in your hand.": "5.0.2",
    "There is no minion there.": "5.0.3",
    "That minion is not yours.": "5.0.4",
    "That minion has no ability.": "5.0.5",
    "Make your choice first.": "5.0.6",
    "That card is used on an enemy row, and is not placed.": "5.1.1",
    "You do not have enough mana.": "5.1.2 5.5.1 5.6.2 5.8.3",
    "Your row for that minion is full.": "5.1.3",
    "Aim at an enemy minion.": "5.2.1 5.3.4",
    "That minion has already acted this turn.": "5.2.2 5.3.2 5.4.2",
    "That minion is frozen.": "5.2.3 5.3.1 5.4.1",
    "You must deal with the enemy's tanks first.": "5.2.4 5.3.5 5.4.3",
    "Aim at one of your own minions.": "5.3.3",
    "Your hero has already acted this turn.": "5.5.2",
    "Aim at an enemy row.": "5.5.3 5.6.3",
    "Aim at one of your own rows.": "5.5.4",
    "That card cannot be used on a row.": "5.6.1",
    "Your row has no room for the stolen minion.": "5.6.4",
    "You have no choice to make.": "5.7.1",
    "That is not one of your options.": "5.7.2",
    "That card cannot be cast.": "5.8.1",
    "That card is not aimed in that way.": "5.8.2",
    "Aim at the enemy's side.": "5.8.4",
    "Aim at your own side.": "5.8.5",
    "That card is cast, and is not placed.": "5.9.1",
    "You cannot aim at that minion.": "5.9.2",
    "That minion cannot attack.": "5.9.3",
}
# A house rule or a plug-in that has its own message keeps it.
_WORDS = {REFUSALS[rule]: words for words, rules in _RULES_BY_WORDS.items() for rule in rules.split()}


def refusal_text(refusal: Refusal) -> str:
    return _WORDS.get(refusal, refusal.message)
