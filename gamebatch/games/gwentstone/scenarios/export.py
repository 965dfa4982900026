"""Writing a scenario out in full, as the course's format has it."""

from collections.abc import Iterator, Sequence
from itertools import islice

from gamebatch.documents.document import MAX_ERRORS
from gamebatch.documents.errors import Diagnostic, ScenarioError
from gamebatch.documents.text import Json, show
from gamebatch.games.gwentstone.actions import COMMANDS, is_classic_only, is_course_command
from gamebatch.games.gwentstone.actions.choices import Choose, GetChoice
from gamebatch.games.gwentstone.engine.machine import Question
from gamebatch.games.gwentstone.engine.opening import GameScript, Opening
from gamebatch.games.gwentstone.engine.pieces import Card, CardType
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.shuffle import unshuffled
from gamebatch.games.gwentstone.rules import GwentStoneScenario, game_of
from gamebatch.games.gwentstone.scenarios.layout import DECK_INDEX_KEYS, DECK_KEYS, FORMAT_VERSION, HERO_KEYS
from gamebatch.kit import START, step_path
from gamebatch.replay.loop import trace

Deck = list[Card]


def export(scenario: GwentStoneScenario) -> dict[str, Json]:
    """The plain format, which names no packs. Raises ScenarioError for what that format cannot say."""
    refuse_unexportable(scenario)
    return exported_games(scenario, list(map(plain_game, scenario.games)))


def refuse_unexportable(scenario: GwentStoneScenario, takes_setups: bool = False) -> None:
    if refused := list(islice(_unexportable(scenario, takes_setups), MAX_ERRORS)):
        raise ScenarioError(refused)


def exported_games(scenario: GwentStoneScenario, games: Sequence[GameScript]) -> dict[str, Json]:
    """The scenario with these games in place of its own. It keeps the decks that they do not replace."""
    replaced = {id(deck) for game in scenario.games for deck in game.setup.decks}
    replaced -= {id(deck) for game in games for deck in game.setup.decks}
    kept = [[deck for deck in decks if id(deck) not in replaced] for decks in game_of(scenario).decks]
    return plain_scenario(game_of(scenario).ruleset, games, kept)


def plain_game(game: GameScript, version: int = FORMAT_VERSION) -> GameScript:
    """The game as a plain file deals it, which cannot state a version of its own."""
    return game._replace(setup=with_java_seed(game.setup)._replace(mixes_seed=version >= 2))


def export_changes(scenario: GwentStoneScenario, version: int = FORMAT_VERSION) -> list[Diagnostic]:
    """A warning at each game's first step that goes another way in a plain file, read as this version."""
    ruleset = game_of(scenario).ruleset
    if not ruleset.packs and not ruleset.plugins:
        # Nothing else picks at random.
        return []
    first: dict[int, int] = {}
    plain = scenario._replace(games=[plain_game(game, version) for game in scenario.games])
    for ours, theirs in zip(trace(scenario), trace(plain), strict=True):
        # A game with a "setup" gets an opening, which is judged by itself.
        has_setup = scenario.games[ours.game].setup.position is not None
        if not has_setup and (ours.entry, ours.events) != (theirs.entry, theirs.events):
            first.setdefault(ours.game, ours.number)
    cause = (
        "random picks go another way from here on in the plain format, which has no "
        '"formatVersion" and only 32-bit seeds; its output may differ, so give it a reference of its own'
    )
    return [scenario.document.diagnostic(step_path(*place), cause, "warning") for place in first.items()]


def has_choice(card: CardType) -> bool:
    asks = any(isinstance(step, Question) for program in card.programs() for step in program.steps)
    return asks or card.order_sensitive


def is_for_other_engines(command: str, ruleset: Ruleset) -> bool:
    """Whether an engine of this game must know the command: the course has it, or an added card needs it."""
    if command in (Choose.command, GetChoice.command):
        return bool(ruleset.plugins) or any(map(has_choice, ruleset.playable_cards()))
    return is_course_command(command) or command not in COMMANDS


def _unexportable(scenario: GwentStoneScenario, takes_setups: bool) -> Iterator[Diagnostic]:
    document, ruleset = scenario.document, game_of(scenario).ruleset
    known = {command for command in (*COMMANDS, *ruleset.commands) if is_for_other_engines(command, ruleset)}
    for index, game in enumerate(scenario.games):
        for number, action in enumerate(game.actions):
            if action.command not in known:
                yield document.diagnostic(
                    step_path(index, number), f"the plain format has no {show(action.command)}"
                )
        if game.setup.position and not takes_setups:
            cause = 'the plain format has no "setup"; `gamebatch export` turns it into decks and moves'
            yield document.diagnostic((*step_path(index, START), "setup"), cause, at_key=True)


def with_java_seed(game: Opening) -> Opening:
    """The same deal from a seed that fits the `int` in which Java engines keep it."""
    seed = game.seed if -(2**31) <= game.seed < 2**31 else 0
    if game.shuffle and seed == game.seed:
        return game
    one, two = (unshuffled(deck, seed) for deck in game.dealt_decks())
    return game._replace(decks=(one, two), seed=seed, shuffle=True)


def plain_scenario(
    ruleset: Ruleset, games: Sequence[GameScript], decks: Sequence[Sequence[Deck]] = ((), ())
) -> dict[str, Json]:
    """Shuffled games with every field written. Their decks follow any that are given."""
    sides = [_DeckList(side) for side in decks]
    written = [_written_game(game, sides) for game in games]
    if ruleset.edition == "classic" and not _looks_classic(games, sides):
        # The format has no key for the edition, so a deck that no game uses implies it.
        card = next(card for card in ruleset.cards.values() if card.kind == "environment")
        size = len(sides[0].decks[0]) if sides[0].decks else 1
        sides[0].index([Card("", card, card.defaults)] * max(size, 1))
    return {key: side.to_json() for key, side in zip(DECK_KEYS, sides, strict=True)} | {"games": written}


class _DeckList:
    def __init__(self, decks: Sequence[Deck]) -> None:
        self.decks = list(decks)
        self._by_identity = {id(deck): index for index, deck in enumerate(decks)}
        self._by_content: dict[object, int] = {}

    def index(self, deck: Deck) -> int:
        if id(deck) in self._by_identity:
            return self._by_identity[id(deck)]
        index = self._by_content.setdefault(tuple((card.type, card.stats) for card in deck), len(self.decks))
        if index == len(self.decks):
            self.decks.append(deck)
        return index

    def to_json(self) -> dict[str, Json]:
        sizes = {len(deck) for deck in self.decks}
        size = {"nrCardsInDeck": max(sizes, default=0)} if len(sizes) < 2 else {}
        return size | {
            "nrDecks": len(self.decks),
            "decks": [[card.json for card in deck] for deck in self.decks],
        }


def _written_game(script: GameScript, sides: list[_DeckList]) -> dict[str, Json]:
    game = script.setup
    indices = {
        key: side.index(deck) for key, side, deck in zip(DECK_INDEX_KEYS, sides, game.decks, strict=True)
    }
    heroes = {key: written_hero(hero) for key, hero in zip(HERO_KEYS, game.heroes, strict=True)}
    start = {**indices, "shuffleSeed": game.seed, **heroes, "startingPlayer": game.starting_player}
    return {"startGame": start, "actions": [action.to_json() for action in script.actions]}


def written_hero(hero: Card) -> dict[str, Json]:
    return {key: value for key, value in hero.json.items() if key != "health"}


def _looks_classic(games: Sequence[GameScript], sides: list[_DeckList]) -> bool:
    cards = (card for side in sides for deck in side.decks for card in deck)
    actions = (action for game in games for action in game.actions)
    return any(card.type.kind == "environment" for card in cards) or any(
        is_classic_only(action.command) for action in actions
    )
