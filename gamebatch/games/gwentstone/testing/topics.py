"""The topics of a graded suite, from the easiest, and what the files of each may use."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from gamebatch.games.gwentstone.actions.open_rules import OPEN_RULES
from gamebatch.games.gwentstone.engine.pieces import CardType
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.scenarios.export import has_choice
from gamebatch.games.gwentstone.testing.blame import COUNTS
from gamebatch.games.gwentstone.testing.combinations import all_combinations
from gamebatch.games.gwentstone.testing.goals import all_goals
from gamebatch.games.gwentstone.testing.reachable import move_for, reachable
from gamebatch.kit import Goal, Topic

_START = ("getPlayerDeck", "getCardsInHand", "getPlayerHero", "getPlayerTurn")
_TURNS = (*_START, "endPlayerTurn", "getPlayerMana")
_PLACING = (*_TURNS, "placeCard", "getCardsOnTable", "getCardAtPosition")
_ATTACKING = (*_PLACING, "cardUsesAttack")
_WINNING = (*_PLACING, "useAttackHero")
COMBINATIONS = "combinations"
_FROZEN = "getFrozenCardsOnTable"
_ENVIRONMENT = "getEnvironmentCardsInHand"
_FROZEN_THEFT = "4.13 steals a frozen minion"
# What a game must leave behind to show a static turn counter, and cards that were not copied.
AFTER_HALF_A_ROUND = Goal("games", "a game follows one that stopped mid-round")
AFTER_A_WOUND = Goal("games", "a game follows one that left a minion wounded")


class Scope(NamedTuple):
    """What a topic's games are made of."""

    # A card that is listed twice is dealt twice as often.
    cards: Sequence[CardType]
    heroes: Sequence[CardType]
    # The commands that may be carried out, and the checks that any move may fail.
    commands: Sequence[str]
    refusals: Sequence[str] = ()
    rounds: int = 5
    # The rounds in which the players mostly place cards. With none, they go straight for the hero.
    peace: int = 2
    # About the highest attack and health. Low ones make ties, and high ones end a game soon.
    top: int = 3


class Rung(NamedTuple):
    topic: Topic
    # None for whole games, which may use everything.
    scope: Scope | None


@lru_cache(maxsize=8)
def rungs(ruleset: Ruleset, open_rules: bool) -> list[Rung]:
    ladder = _Ladder(ruleset)
    ladder.add_basics()
    ladder.add_built_in_cards()
    ladder.add_pack_cards()
    ladder.add_refusals()
    ladder.add_whole_games()
    if combinations := tuple(all_combinations(ruleset)):
        ladder.rungs.append(Rung(Topic(COMBINATIONS, (), combinations, points=1, files=1, drafts=1), None))
    if open_rules:
        closed = all_goals(ruleset, False)
        goals = tuple(goal for goal in all_goals(ruleset, True) if goal not in closed)
        topic = Topic("open-rules", tuple(OPEN_RULES), goals, points=1, open_rules=True)
        ladder.rungs.append(Rung(topic, None))
    return ladder.rungs


class _Ladder:
    """Each goal goes to the first topic that claims it. A topic with no goal in this game is left out."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self.game = game = reachable(ruleset)
        self.unclaimed = all_goals(ruleset, False)
        self.rungs: list[Rung] = []
        self.built_in = [card for card in game.dealt if card not in game.added]
        self.added = [card for card in game.dealt if card in game.added]
        self.heroes = self._of_kind("hero") or [card for card in game.dealt if card.kind == "hero"]
        minions = self._of_kind("minion") or [card for card in game.dealt if card.is_minion]
        # Those that only stand and fight, with and without the tanks.
        self.simple = [card for card in minions if not card.has_ability] or minions
        self.plain = [card for card in self.simple if not card.tank] or self.simple
        self.able = [card for card in minions if card.has_ability]

    def _of_kind(self, kind: str) -> list[CardType]:
        return [card for card in self.built_in if card.kind == kind]

    def _under(self, *rules: str) -> list[CardType]:
        return [card for card in self.built_in if card.record.get("rule") in rules]

    def _named(self, pattern: str) -> list[Goal]:
        """The unclaimed goals whose "group: name" has this pattern, but for those of refusals."""
        return [
            goal
            for goal in self.unclaimed
            if not _checks_in(goal) and re.search(pattern, f"{goal.group}: {goal.name}")
        ]

    def _add(
        self, name: str, rules: Iterable[str], goals: list[Goal], scope: Scope, files: int = 2, games: int = 1
    ) -> None:
        if not (goals and scope.cards and scope.heroes):
            return
        self.unclaimed = [goal for goal in self.unclaimed if goal not in goals]
        while any(rung.topic.name == name for rung in self.rungs):
            name += "-2"
        # A refusal's file leans on more of the earlier topics, so it is worth less.
        points = 2 if name.startswith("refusals") else 3
        self.rungs.append(Rung(Topic(name, tuple(rules), tuple(goals), points, files, games), scope))

    def add_basics(self) -> None:
        simple, plain, heroes, settings = self.simple, self.plain, self.heroes, self.ruleset.settings
        self._add(
            "start",
            ("2.1", "2.2", "2.3", "6.1", "6.3", "6.4"),
            self._named(f"starts$|negative seed|queries: ({'|'.join(_START)})$"),
            Scope(simple, heroes, _START, rounds=0),
        )
        self._add(
            "turns",
            ("3.1", "3.2"),
            self._named("games: (a round|over)|getPlayerMana"),
            Scope(simple, heroes, _TURNS, rounds=settings.max_round_mana + 2),
        )
        placed = "|".join(re.escape(card.name) for card in simple)
        rounds = settings.row_size + 2
        self._add(
            "placing",
            ("1.1", "1.2", "4.1", "5.1", "6.5", "6.7"),
            self._named(f"^full rows|: ({placed}) is placed|getCardsOnTable|getCardAtPosition"),
            Scope(simple, heroes, _PLACING, rounds=rounds, peace=rounds),
        )
        self._add(
            "attacking",
            ("1.2", "1.3", "3.3", "5.2"),
            self._named(r"kills: (5\.2|a row closes)"),
            Scope(plain, heroes, _ATTACKING),
        )
        self._add(
            "tanks",
            ("1.4", "4.2", "5.2.4"),
            self._named("a tank is attacked") + self._refusals(["5.2.4"]),
            Scope(simple, heroes, _ATTACKING, ["5.2.4"], rounds=6, peace=3),
        )
        self._add("winning", ("3.4", "5.4"), self._named("^lethal damage"), self._race(_WINNING))

    def _race(self, commands: Sequence[str]) -> Scope:
        top = max(1, self.ruleset.settings.hero_health // 3)
        return Scope(self.plain, self.heroes, commands, rounds=8, peace=0, top=top)

    def add_built_in_cards(self) -> None:
        freezers = self._under("4.7", "4.12")
        for kind, group in (("minion", "ability"), ("hero", "hero"), ("environment", "environment")):
            for card in self._of_kind(kind):
                move = move_for(card)
                if move is None or move not in self.game.moves:
                    continue
                rule, move_rule = card.record["rule"], self.game.moves[move].rule
                rules, commands = [rule, move_rule], [*_PLACING, move]
                if card in freezers:
                    rules.append("6.6")
                    commands.append(_FROZEN)
                if kind == "environment":
                    rules.append("6.2")
                    commands.append(_ENVIRONMENT)
                claims = [re.escape(card.name) + " ", re.escape(rule) + r"\b", f"{move_rule} while"]
                claims += commands + (["a minion thaws"] if card in freezers else [])
                goals = [
                    goal for goal in self._named(f": ({'|'.join(claims)})") if goal.name != _FROZEN_THEFT
                ]
                self._add(f"{group}-{_slug(card)}", rules, goals, self._around(card, commands))
        cards = [*self.plain, *self._under("4.12", "4.13")]
        commands = [*_PLACING, "useEnvironmentCard", _FROZEN]
        if self._under("4.12"):
            scope = Scope(cards, self.heroes, commands, rounds=6)
            self._add("stealing-frozen", ("4.12", "4.13"), self._named(_FROZEN_THEFT), scope, files=1)

    def _around(self, card: CardType, commands: Sequence[str]) -> Scope:
        """Games in which this is the only card that does something."""
        if card.kind == "hero":
            return Scope(self.simple, [card], commands)
        return Scope([*self.simple, card, card], self.heroes, commands, rounds=6)

    def add_pack_cards(self) -> None:
        for card in self.added:
            commands = [*_ATTACKING, _FROZEN, "choose", "getChoice", *filter(None, [move_for(card)])]
            if card.all_triggers():
                commands.append("useAttackHero")
            if card.kind == "environment":
                commands.append(_ENVIRONMENT)
            asks = "|queries: getChoice" if has_choice(card) else ""
            goals = self._named(
                f": {re.escape(card.name)} (is placed|is used|is cast|triggers|runs out)${asks}"
            )
            self._add(f"card-{_slug(card)}", (), goals, self._around(card, commands))

    def _refusals(self, checks: Sequence[str]) -> list[Goal]:
        """The unclaimed goals that need no other checks to fail than these."""
        return [goal for goal in self.unclaimed if _checks_in(goal) and _checks_in(goal) <= set(checks)]

    def add_refusals(self) -> None:
        for name, scope in self._refusal_scopes():
            goals = self._refusals(scope.refusals)
            rules = [goal.name for goal in goals if goal.group == "refusals"]
            self._add(f"refusals-{name}", rules, goals, scope)

    def _refusal_scopes(self) -> Iterator[tuple[str, Scope]]:
        simple, heroes, environments = self.simple, self.heroes, self._of_kind("environment")
        closed = [rule for rule in self.ruleset.refusals if rule not in OPEN_RULES or rule == "5.0.6"]

        def checks(*moves: str) -> list[str]:
            return [rule for rule in closed if rule.startswith(moves)]

        full = self.ruleset.settings.row_size + 4
        yield "placing", Scope([*simple, *environments[:1]], heroes, _PLACING, checks("5.1."), full, full)
        fights = ("5.2.1", "5.2.2", "5.2.4", "5.4.2", "5.4.3")
        yield "attacking", Scope(simple, heroes, (*_ATTACKING, "useAttackHero"), fights, 6, 3)
        uses = ("5.3.2", "5.3.3", "5.3.4", "5.3.5")
        yield "abilities", Scope([*simple, *self.able], heroes, (*_PLACING, "cardUsesAbility"), uses, 7, 3)
        powers = (*_PLACING, "useHeroAbility")
        yield "heroes", Scope(simple, heroes, powers, checks("5.5."))
        acts = checks("5.2.", "5.3.", "5.4.")
        yield "frozen", Scope([*simple, *self.able], self._under("4.7"), (*powers, _FROZEN), acts, 7, 3)
        cards = [*simple, *simple, *environments, *self._under("4.13")]
        yield "environment", Scope(cards, heroes, _PLACING, checks("5.6."), full + 2, full + 2)
        if self.added:
            cards = [*simple, *(card for card in self.added if card.kind != "hero")]
            heroes = [card for card in self.added if card.kind == "hero"] or heroes
            yield "pack-cards", Scope(cards, heroes, list(self.game.commands), closed, 7)

    def add_whole_games(self) -> None:
        goals = self._named(f"used again|{'|'.join(COUNTS)}")
        left_behind = {"endPlayerTurn": AFTER_HALF_A_ROUND, "cardUsesAttack": AFTER_A_WOUND}
        goals += [goal for move, goal in left_behind.items() if move in self.game.commands]
        scope = self._race((*_WINNING, "cardUsesAttack", *COUNTS))
        self._add("several-games", ("2.1", "6.8", "6.9"), goals, scope, games=3)
        topic = Topic("long-games", (), tuple(self.unclaimed), 4, files=3, games=2, takes_leftovers=True)
        self.rungs.append(Rung(topic, None))


def _checks_in(goal: Goal) -> set[str]:
    """The checks that must fail to meet a goal."""
    if goal.group not in ("refusals", "pairs of checks"):
        return set()
    return set(re.findall(r"\d+(?:\.\d+)+", goal.name))


def _slug(card: CardType) -> str:
    return re.sub(r"[^a-z0-9]+", "-", card.name.lower())[:40].strip("-") or "unnamed"
