"""The nouns of rules text: what each group of the card language is called."""

from typing import NamedTuple

_IRREGULAR_PLURALS = {
    "hero": "heroes",
    "minion or hero": "minions and heroes",
    "copy": "copies",
    "enemy": "enemies",
}


def article(words: str) -> str:
    if words.startswith("other "):
        return f"an{words}"
    return f"{'an' if words[:1].lower() in 'aeiou' else 'a'} {words}"


def plural(noun: str) -> str:
    return _IRREGULAR_PLURALS.get(noun, noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s"))


class Noun(NamedTuple):
    """Such as "other friendly minion in the front row that is frozen"."""

    head: str
    before: tuple[str, ...] = ()
    # A zone or a row, without its preposition.
    place: str = ""
    # What follows that, each in the singular and in the plural.
    after: tuple[tuple[str, str], ...] = ()
    # If it counts events and not cards, what has happened, such as "has been damaged this turn".
    happening: str = ""

    def words(self, is_plural: bool = False, where: str = "in", extreme: str = "") -> str:
        """With no article. `where` is the place's preposition. With none, the place is left out."""
        place = f"{where} {self.place}" if where and self.place else ""
        head = plural(self.head) if is_plural else self.head
        parts = [*self.before, head, extreme, place, *(forms[is_plural] for forms in self.after)]
        words = " ".join(filter(None, parts))
        if not self.happening:
            return words
        who = article(self._replace(happening="").words()) + " " if self.head else ""
        return f"{'times' if is_plural else 'time'} {who}{self.happening}"

    def one(self, where: str = "in") -> str:
        return article(self.words(where=where))

    def followed_by(self, singular: str, several: str = "") -> "Noun":
        return self._replace(after=(*self.after, (singular, several or singular)))

    def described_as(self, adjective: str) -> "Noun":
        is_first = adjective in ("other", "random") and "other" not in self.before
        rest = [word for word in self.before if word not in ("other", adjective)]
        others = ["other"] if "other" in self.before and adjective != "other" else []
        return self._replace(before=(adjective, *rest) if is_first else (*others, adjective, *rest))


class Side(NamedTuple):
    """How a text speaks of one player."""

    who: str
    whose: str
    adjective: str
    hero: str

    def does(self, verb: str) -> str:
        """Such as "you draw" or "your opponent draws"."""
        return f"{self.who} {verb if self is READER else third_person(verb)}"


READER = Side("you", "your", "friendly", "your hero")
OTHER = Side("your opponent", "your opponent's", "enemy", "the enemy hero")


def third_person(verb: str) -> str:
    irregular = {"have": "has", "be": "is", "would": "would", "cannot": "cannot", "can": "can", "do": "does"}
    return irregular.get(verb, verb + "s")


def groups(own: Side, enemy: Side) -> dict[str, Noun]:
    """Each group of several. `own` is the player whose card it is."""
    found = {
        "minions": Noun("minion"),
        "otherMinions": Noun("minion", ("other",)),
        "friendlyMinions": Noun("minion", (own.adjective,)),
        "otherFriendlyMinions": Noun("minion", ("other", own.adjective)),
        "enemyMinions": Noun("minion", (enemy.adjective,)),
        "enemies": Noun("enemy") if enemy is OTHER else Noun("minion or hero", (enemy.adjective,)),
        "neighbours": Noun("minion", ("neighbouring",)),
        "heroes": Noun("hero"),
        "otherHeroes": Noun("hero", ("other",)),
        "allCards": Noun("card", after=(("from outside the game",) * 2,)),
    }
    for side, zones in (
        (own, ("hand", "deck", "graveyard")),
        (enemy, ("enemyHand", "enemyDeck", "enemyGraveyard")),
    ):
        for zone in zones:
            found[zone] = Noun("card", place=f"{side.whose} {zone.lower().removeprefix('enemy')}")
    for side, name in ((own, "deadMinions"), (enemy, "enemyDeadMinions")):
        found[name] = Noun("minion", ("slain",), f"{side.whose} graveyard")
    return found


# For each event of the history that a player brings about: to what, and its past participle.
DEEDS = {
    "played": ("card", "played"),
    "cast": ("spell", "cast"),
    "placed": ("minion", "placed"),
    "summoned": ("minion", "summoned"),
    "drawn": ("card", "drawn"),
    "discarded": ("card", "discarded"),
}
_OF_PLAYERS = {
    "manaGained": "gained mana",
    "emptyDraw": "drawn from an empty deck",
    "turnStart": "begun a turn",
}
_OF_UNITS = {
    "damaged": "has taken damage",
    "dealtDamage": "has dealt damage",
    "healed": "has been healed",
    "attacked": "has been attacked",
    "afterAttack": "has attacked",
    "used": "has used its ability",
}
SPANS = {"thisTurn": "this turn", "thisGame": "this game"}


def history_noun(side: Side | None, event: str, span: str) -> Noun:
    """With no side, it is about both players."""
    when, whose = SPANS[span], (side.adjective,) if side else ()
    if event in DEEDS:
        head, done = DEEDS[event]
        return Noun(head).followed_by(f"{side.does('have')} {done} {when}" if side else f"{done} {when}")
    if event == "died":
        return Noun("minion", whose).followed_by(f"that has died {when}", f"that have died {when}")
    if event == "stolen":
        return Noun(
            "minion", happening=f"has {f'come over to {side.whose} side' if side else 'changed sides'} {when}"
        )
    if event in _OF_PLAYERS:
        return Noun(
            "", happening=f"{side.does('have') if side else 'a player has'} {_OF_PLAYERS[event]} {when}"
        )
    if event in _OF_UNITS:
        return Noun(
            "minion" if event == "afterAttack" else "minion or hero",
            whose,
            happening=f"{_OF_UNITS[event]} {when}",
        )
    return Noun("minion", whose, happening=f"has been {event} {when}")
