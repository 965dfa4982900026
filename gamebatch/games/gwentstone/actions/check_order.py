"""The order of each move's checks, and the other orders that a pack can give them."""

from collections.abc import Sequence

_HALTS = ("5.0.1", "5.0.6")
_SPELL = ("5.8.1", "5.8.2", "5.8.3")
USUAL_ORDER = {
    "placeCard": (*_HALTS, "5.0.2", "5.1.1", "5.9.1", "5.1.2", "5.1.3"),
    "cardUsesAttack": (*_HALTS, "5.0.3", "5.0.4", "5.2.1", "5.2.2", "5.2.3", "5.2.4", "5.9.2", "5.9.3"),
    "cardUsesAbility": (
        *_HALTS,
        "5.0.3",
        "5.0.4",
        "5.0.5",
        "5.3.1",
        "5.3.2",
        "5.3.3",
        "5.3.4",
        "5.3.5",
        "5.9.2",
    ),
    "useAttackHero": (*_HALTS, "5.0.3", "5.0.4", "5.4.1", "5.4.2", "5.4.3", "5.9.2", "5.9.3"),
    "useHeroAbility": (*_HALTS, "5.5.1", "5.5.2", "5.5.3", "5.5.4"),
    "useEnvironmentCard": (*_HALTS, "5.0.2", "5.6.1", "5.6.2", "5.6.3", "5.6.4"),
    "castSpell": (*_HALTS, "5.0.2", *_SPELL),
    "castSpellOnMinion": (*_HALTS, "5.0.2", "5.0.3", *_SPELL, "5.8.4", "5.8.5", "5.9.2"),
    "castSpellOnRow": (*_HALTS, "5.0.2", *_SPELL, "5.8.4", "5.8.5"),
}
# No other check is made until these have passed.
_ALWAYS_FIRST = (*_HALTS, "5.0.2", "5.0.3", "5.8.1", "5.8.2")
# Only the checks that usually follow this one need it: they ask about the ability.
_HAS_ABILITY = "5.0.5"


def impossible_pair(command: str, listed: Sequence[str]) -> tuple[str, str] | None:
    """A listed rule, and a later one that must pass before it can be checked."""
    usual = USUAL_ORDER[command]
    for index, rule in enumerate(listed):
        for later in listed[index + 1 :]:
            if later in (*_ALWAYS_FIRST, _HAS_ABILITY) and usual.index(later) < usual.index(rule):
                return rule, later
    return None


def whole_order(command: str, listed: Sequence[str]) -> tuple[str, ...]:
    """The checks that the others need and the unlisted ones of rule 5.0, then the listed, then the rest."""
    usual = USUAL_ORDER[command]
    first = [
        rule for rule in usual if rule in _ALWAYS_FIRST or (rule.startswith("5.0.") and rule not in listed)
    ]
    return tuple(dict.fromkeys((*first, *listed, *usual)))
