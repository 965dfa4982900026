"""Every refusal, under its number in docs/rules.md."""

from gamebatch.kit import Refusal

ROWS = 4
STEP_BUDGET = 10_000
# Of triggers, auras or attached effects in one list of a file. Each step of a move looks at them all.
MAX_EFFECTS = 100
# A trigger fires at most this often for one event, and one step draws at most this often from an empty deck.
MOST_REPEATS = 100
# Effects stop here, where every JSON reader is still exact.
MAX_STAT = 2**53 - 1

TANK, DOUBLE_ATTACK, UNTARGETABLE, CANNOT_ATTACK = KEYWORDS = (
    "tank",
    "doubleAttack",
    "untargetable",
    "cannotAttack",
)

REFUSALS: dict[str, Refusal] = {}


def _refusal(rule: str, message: str) -> Refusal:
    REFUSALS[rule] = Refusal(rule, message)
    return REFUSALS[rule]


_FROZEN = "Attacker card is frozen."
_SPENT = "Attacker card has already attacked this turn."
_NOT_TANK = "Attacked card is not of type 'Tank'."
_NOT_ENEMY = "Attacked card does not belong to the enemy."

GAME_OVER = _refusal("5.0.1", "The game is over.")
NO_CARD_IN_HAND = _refusal("5.0.2", "No card available at that hand index.")
NO_CARD_ON_TABLE = _refusal("5.0.3", "No card available at that position.")
ATTACKER_NOT_OWN = _refusal("5.0.4", "Attacker card does not belong to the current player.")
NO_ABILITY = _refusal("5.0.5", "Attacker card has no special ability.")
CHOICE_PENDING = _refusal("5.0.6", "A choice must be made first.")

PLACE_ENVIRONMENT = _refusal("5.1.1", "Cannot place environment card on table.")
PLACE_MANA = _refusal("5.1.2", "Not enough mana to place card on table.")
PLACE_ROW_FULL = _refusal("5.1.3", "Cannot place card on table since row is full.")

ATTACK_NOT_ENEMY = _refusal("5.2.1", _NOT_ENEMY)
ATTACK_SPENT = _refusal("5.2.2", _SPENT)
ATTACK_FROZEN = _refusal("5.2.3", _FROZEN)
ATTACK_NOT_TANK = _refusal("5.2.4", _NOT_TANK)

ABILITY_FROZEN = _refusal("5.3.1", _FROZEN)
ABILITY_SPENT = _refusal("5.3.2", _SPENT)
ABILITY_NOT_FRIEND = _refusal("5.3.3", "Attacked card does not belong to the current player.")
ABILITY_NOT_ENEMY = _refusal("5.3.4", _NOT_ENEMY)
ABILITY_NOT_TANK = _refusal("5.3.5", _NOT_TANK)

HERO_ATTACK_FROZEN = _refusal("5.4.1", _FROZEN)
HERO_ATTACK_SPENT = _refusal("5.4.2", _SPENT)
HERO_ATTACK_TANK = _refusal("5.4.3", _NOT_TANK)

HERO_MANA = _refusal("5.5.1", "Not enough mana to use hero's ability.")
HERO_SPENT = _refusal("5.5.2", "Hero has already attacked this turn.")
HERO_NOT_ENEMY_ROW = _refusal("5.5.3", "Selected row does not belong to the enemy.")
HERO_NOT_OWN_ROW = _refusal("5.5.4", "Selected row does not belong to the current player.")

NOT_ENVIRONMENT = _refusal("5.6.1", "Chosen card is not of type environment.")
ENVIRONMENT_MANA = _refusal("5.6.2", "Not enough mana to use environment card.")
ENVIRONMENT_NOT_ENEMY_ROW = _refusal("5.6.3", "Chosen row does not belong to the enemy.")
MIRROR_ROW_FULL = _refusal("5.6.4", "Cannot steal enemy card since the player's row is full.")

NO_CHOICE = _refusal("5.7.1", "There is no choice to make.")
NO_OPTION = _refusal("5.7.2", "No option available at that index.")

NOT_SPELL = _refusal("5.8.1", "Chosen card is not a spell or a secret.")
SPELL_AIM = _refusal("5.8.2", "Chosen card is not aimed in that way.")
SPELL_MANA = _refusal("5.8.3", "Not enough mana to cast the card.")
SPELL_NOT_ENEMY = _refusal("5.8.4", "Chosen target does not belong to the enemy.")
SPELL_NOT_OWN = _refusal("5.8.5", "Chosen target does not belong to the current player.")

PLACE_SPELL = _refusal("5.9.1", "Cannot place a spell or a secret on table.")
CANNOT_BE_AIMED_AT = _refusal("5.9.2", "Attacked card cannot be aimed at.")
ATTACKER_CANNOT_ATTACK = _refusal("5.9.3", "Attacker card cannot attack.")

# The number under which a pack may reword what getCardAtPosition says of an empty place.
EMPTY_POSITION = "6.7"
# By the winner: the number under which a pack may reword the ending, and its usual message.
# A negative winner has won by a card's effect.
ENDINGS = {
    1: ("3.4.1", "Player one killed the enemy hero."),
    2: ("3.4.2", "Player two killed the enemy hero."),
    -1: ("11.12.1", "Player one won the game."),
    -2: ("11.12.2", "Player two won the game."),
    None: ("9.7", "The game ended in a draw."),
}
