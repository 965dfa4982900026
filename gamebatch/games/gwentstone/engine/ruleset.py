"""A ruleset: the cards, the commands and the house rules that a game is played with."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from gamebatch.games.gwentstone.engine.pieces import THE_DEAD, CardType
from gamebatch.games.gwentstone.engine.rules import ENDINGS, REFUSALS
from gamebatch.kit import Action, Move, Refusal


class Settings(NamedTuple):
    """House rules (docs/house-rules.md). The defaults are the course's game. None means no limit."""

    hero_health: int = 30
    row_size: int = 5
    max_round_mana: int = 10
    max_mana: int | None = None
    # Drawn before the first round, which then draws as every round does.
    opening_hand: int = 0
    cards_per_round: int = 1
    hand_limit: int | None = None
    buffs_absorb_damage: bool = False
    # Only those that differ, by rule number. `Ruleset.refusals` and `Ruleset.endings` have them all.
    messages: Mapping[str, str] = {}
    # For a command, all of its checks in their new order.
    check_order: Mapping[str, tuple[str, ...]] = {}
    commands_off: frozenset[str] = frozenset()


STANDARD = Settings()


class Ruleset:
    """An edition's commands and its packs' cards. It never changes, so states share it."""

    def __init__(
        self,
        edition: str,
        cards: Mapping[str, CardType],
        commands: Mapping[str, type[Action[Any]]],
        counters: Mapping[str, bool],
        packs: tuple[Any, ...],
        plugins: tuple[Any, ...],
        settings: Settings = STANDARD,
    ) -> None:
        self.edition = edition
        self.cards = cards
        self.commands = commands
        # Each type of counter, and whether it prevents damage.
        self.counters = counters
        # What was added to the edition.
        self.packs = packs
        self.plugins = plugins
        self.settings = settings
        # Many moves read these, and a field of `settings` takes longer to reach.
        self.row_size = settings.row_size
        self.max_round_mana = settings.max_round_mana
        # Whether a round only gives mana and one card, with no cap on either.
        round_rules = (
            settings.cards_per_round,
            settings.opening_hand,
            settings.max_mana,
            settings.hand_limit,
        )
        self.has_usual_rounds = round_rules == (1, 0, None, None)
        # The messages as this game words them: refusals by rule, and endings by winner.
        messages = settings.messages
        self.refusals = REFUSALS | {
            rule: Refusal(rule, messages[rule]) for rule in REFUSALS if rule in messages
        }
        self.endings = {winner: messages.get(rule, usual) for winner, (rule, usual) in ENDINGS.items()}
        self.shields = sorted(kind for kind, prevents in counters.items() if prevents)
        self.trigger_events = {trigger.event for card in cards.values() for trigger in card.all_triggers()}
        self.ledgers = {ledger for card in cards.values() for ledger in card.recalls}
        self.trigger_events |= {ledger[0] for ledger in self.ledgers - {THE_DEAD}}
        self.notes_the_dead = THE_DEAD in self.ledgers
        # Each event that a card waits for off the table, with that zone, and the zones that auras hold from.
        self.zone_events = {(each.event, each.zone) for card in cards.values() for each in card.zone_triggers}
        self.aura_zones = {zone for card in cards.values() for zone, _ in card.zone_auras}
        self.has_grants = any(each.ability or each.tags for card in cards.values() for each in card.lastings)
        self.house_effects = [cards[name].lastings[0] for name in sorted(cards) if cards[name].kind == "rule"]
        # Only then are modifiers kept up, so that other games pay nothing for them.
        self.is_rich = any(part.is_rich for part in (*cards.values(), *plugins))
        self.has_reactions = bool(self.trigger_events) or self.is_rich
        self.moves = {name: cls for name, cls in commands.items() if issubclass(cls, Move)}

    def reported(self, command: str, failed: Sequence[Refusal]) -> Refusal:
        """The one of a command's failed checks that this game makes first, as this game words it."""
        first = failed[0]
        if self.settings is STANDARD:
            return first
        if order := self.settings.check_order.get(command):
            # A plug-in's checks are not in the order, and come last.
            first = next((each for rule in order for each in failed if each.rule == rule), first)
        message = self.settings.messages.get(first.rule)
        return Refusal(first.rule, message) if message else first

    def playable_cards(self) -> list[CardType]:
        """A pack's environment cards are registered in lite too, but only classic can play them."""
        return [
            card for card in self.cards.values() if card.kind != "environment" or self.edition == "classic"
        ]
