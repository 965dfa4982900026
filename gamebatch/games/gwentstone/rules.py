"""GwentStone as a game of the kit. game.py joins it to its reader and to the tools."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Self

from gamebatch import kit
from gamebatch.documents.document import Document
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.actions.base import Action
from gamebatch.games.gwentstone.actions.legal_moves import legal_moves
from gamebatch.games.gwentstone.actions.open_rules import OPEN_RULES, open_rule
from gamebatch.games.gwentstone.actions.queries import add_earlier_wins
from gamebatch.games.gwentstone.cards.rulesets import assemble, extended
from gamebatch.games.gwentstone.engine import opening
from gamebatch.games.gwentstone.engine.keys import key_of
from gamebatch.games.gwentstone.engine.opening import Opening
from gamebatch.games.gwentstone.engine.pieces import Card
from gamebatch.games.gwentstone.engine.rules import REFUSALS
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.scenarios.layout import FORMAT_VERSION

# Each player's list of decks.
Decks = tuple[list[list[Card]], list[list[Card]]]


class GwentStone(kit.Game[State, Opening]):
    name = "GwentStone"
    refusals = REFUSALS
    open_rules = OPEN_RULES
    sparse_keys = ("counters",)
    legal_moves = staticmethod(legal_moves)

    def __init__(
        self, ruleset: Ruleset | None = None, decks: Decks = ([], []), edition_is_certain: bool = False
    ) -> None:
        """With no ruleset it is the classic edition, which has every card and command."""
        self.ruleset = ruleset or assemble("classic")
        self.commands = self.ruleset.commands
        self.refusals = self.ruleset.refusals
        # Those of the file that it was read from, whether or not a game uses them.
        self.decks = decks
        # Whether a flag, a key, or a classic card or command settled the edition.
        self.edition_is_certain = edition_is_certain
        # That of a file in the same suite that states none, as a plain one does.
        self.usual_version = FORMAT_VERSION

    @classmethod
    @lru_cache(maxsize=64)
    def with_ruleset(cls, ruleset: Ruleset) -> Self:
        """One game for each ruleset, so that what is built from a game is built once."""
        return cls(ruleset, edition_is_certain=True)

    def start(self, setup: Opening) -> State:
        return opening.first_state(self.ruleset, setup)

    def begin(self, state: State) -> None:
        opening.begin(state)

    def key(self, state: State) -> Hashable:
        return key_of(state)

    def carry(self, state: State) -> Json:
        return state.wins()

    def inherit(self, state: State, carry: Json) -> None:
        state.earlier_wins = carry

    def catch_up(self, earlier: Json, entries: list[dict[str, Json]], carry: Json) -> Json:
        if earlier is None or carry is None:
            return earlier or carry
        one, two = earlier
        add_earlier_wins(entries, one, two)
        return one + carry[0], two + carry[1]

    def open_rule(self, action: Action, state: State, earlier_games: int) -> str | None:
        return open_rule(action, state, earlier_games)

    def with_options(self, options: kit.Options) -> Self:
        ruleset = extended(self.ruleset, options, options.edition or self.ruleset.edition)
        return type(self)(ruleset, self.decks, self.edition_is_certain or options.edition is not None)

    def extension_files(self) -> list[str]:
        ruleset = self.ruleset
        return [pack.document.name for pack in ruleset.packs] + [plugin.file for plugin in ruleset.plugins]

    def other_editions(self) -> dict[str, str]:
        other = "lite" if self.ruleset.edition == "classic" else "classic"
        return {other: f'give it "edition": "{other}", or use --edition {other}'}

    def other_readings(self, document: Document, options: kit.Options) -> dict[str, kit.Options]:
        readings = super().other_readings(document, options)
        # Only the cards of packs and plug-ins pick at random.
        if self.extension_files() and not document.value.get("formatVersion"):
            advice = 'give it "formatVersion": 1, or put scenarioVersion = 1 in the suite\'s gamebatch.toml'
            hint = f"with the random picks of format version 1: {advice}"
            readings[hint] = options._replace(scenario_version=1)
        return readings

    def options_to_restore(self) -> kit.Options:
        return kit.Options(plugins=tuple(plugin.reference for plugin in self.ruleset.plugins))


GwentStoneScenario = kit.Scenario[State, Opening]


def game_of(scenario: GwentStoneScenario) -> GwentStone:
    """A scenario's game, for a tool that only GwentStone has."""
    if not isinstance(scenario.rules, GwentStone):
        raise file_error(
            scenario.document.name, f"this works only for GwentStone, not for {scenario.rules.name}"
        )
    return scenario.rules
