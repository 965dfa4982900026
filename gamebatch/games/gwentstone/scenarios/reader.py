"""GwentStone's part of reading a scenario: its edition, packs and decks, and how each game is dealt."""

from collections.abc import Iterable

from gamebatch.documents.document import Document
from gamebatch.documents.long_lists import is_list
from gamebatch.documents.records import Fields
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import Version
from gamebatch.documents.text import Json, JsonPath, fold, plural, show
from gamebatch.games.gwentstone.actions import COMMANDS, is_classic_only
from gamebatch.games.gwentstone.actions.base import Action
from gamebatch.games.gwentstone.actions.open_rules import OPEN_RULES
from gamebatch.games.gwentstone.cards.packs import Pack
from gamebatch.games.gwentstone.cards.rulesets import in_edition
from gamebatch.games.gwentstone.engine.opening import Opening
from gamebatch.games.gwentstone.engine.pieces import Card
from gamebatch.games.gwentstone.engine.rules import REFUSALS
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.rules import Decks, GwentStone
from gamebatch.games.gwentstone.scenarios import layout
from gamebatch.games.gwentstone.scenarios.card_shapes import EditionEvidence, numbered
from gamebatch.games.gwentstone.scenarios.layout import DECK_INDEX_KEYS, DECK_KEYS, FORMAT_VERSION, HERO_KEYS
from gamebatch.games.gwentstone.scenarios.names import Names
from gamebatch.kit import TEXT, Argument, Name, Naming, Reader, Shape


class GwentStoneReader(Reader[State, Opening]):
    game: GwentStone

    def __init__(self, classic: GwentStone, edition: str | None, usual_version: int | None = None) -> None:
        """Classic has every card and command, so it can read a file whose edition is not known yet."""
        super().__init__(classic)
        self.format_version = FORMAT_VERSION
        self._usual_version = usual_version or FORMAT_VERSION
        self.evidence = EditionEvidence(edition)
        self.file_fields = layout.file_fields(classic.ruleset, self.evidence)
        self.game_fields = layout.game_fields(classic.ruleset, self.evidence)
        self._decks: Decks | None = None
        self.names = Names(classic.ruleset)
        self.commands_off = {
            path[1]: f"the pack {show(pack.name)}"
            for pack in classic.ruleset.packs
            for path in pack.house_rules
            if path[0] == "commandsOff"
        }

    def naming(self, argument: Argument) -> Naming | None:
        return self.names.naming(argument)

    def note_command(self, command: type[Action], path: JsonPath, report: Report) -> None:
        if is_classic_only(command.command):
            self.evidence.note_classic(command.command, (*path, "command"), report)

    def rule_shape(self) -> Shape[str]:
        # A plug-in's refusals bring numbers of their own.
        return TEXT if self.game.ruleset.plugins else _RefusalRule("refusal rule", [*REFUSALS, *OPEN_RULES])

    def check(self, fields: Fields, report: Report) -> None:
        _check_deck_counts(fields, report)
        for index, game in enumerate(fields.get("games", [])):
            if game and "startGame" in game:
                _check_start(game, fields, ("games", index), report)

    def finish(self, fields: Fields, games: list[Fields]) -> tuple[GwentStone, list[Opening]]:
        ruleset = in_edition(self.game.ruleset, self.evidence.edition)
        # A large file is finished a few games at a time, always with the same decks.
        decks = self._decks = self._decks or (_numbered_decks(fields, 1), _numbered_decks(fields, 2))
        mixes_seed = fields.get("formatVersion", self._usual_version) >= 2
        openings = [_opening(game, decks, ruleset, mixes_seed) for game in games]
        rules = type(self.game)(ruleset, decks, self.evidence.is_certain)
        rules.usual_version = self._usual_version
        return rules, openings


class _RefusalRule(Name):
    def read(self, value: Json, path: JsonPath, report: Report) -> str | None:
        if type(value) is not str or fold(value) in self.spellings:
            return super().read(value, path, report)
        # The nearest spelling of a number is no help.
        below = ", ".join(rule for rule in REFUSALS if rule.startswith(f"{value}."))
        hint = f"give one of {below}" if below else 'refusals are 5.x.y, and success is "ok": true'
        report.error(path, f"unknown refusal rule {show(value)}; {hint}")
        return None


def is_pack(document: Document) -> bool:
    value = document.value
    if type(value) is not dict or "games" in value:
        return False
    return "cards" in value or ("settings" in value and ("name" in value or "formatVersion" in value))


def refuse_other_files(document: Document) -> None:
    if is_pack(document):
        cause = 'this looks like a card pack; list it under a scenario\'s "packs", and keep it out of input/'
        raise document.error((), cause)
    if _is_for_another_game(document.value):
        cause = (
            "this is not a GwentStone scenario; --rules NAME_OR_FILE picks another game, "
            "and --rules none compares outputs with no game at all"
        )
        raise document.error((), cause)


def _is_for_another_game(value: Json) -> bool:
    """Whether a file holds data of some kind, and nothing in it is GwentStone's."""
    if type(value) is list:
        return True
    if type(value) is not dict or any(key in value for key in (*DECK_KEYS, "edition", "packs")):
        return False
    games: Json = value.get("games")
    if not is_list(games):
        return any(isinstance(part, list | dict) for key, part in value.items() if fold(key) != "games")
    # One game that could be ours is enough.
    return bool(games) and all(map(_is_foreign_game, games))


def _is_foreign_game(game: Json) -> bool:
    if type(game) is not dict or not game:
        return False
    start, actions = game.get("startGame"), game.get("actions")
    if type(start) is dict and any(key in start for key in (*HERO_KEYS, *DECK_INDEX_KEYS, "shuffleSeed")):
        return False
    written = (
        [action.get("command") for action in actions if type(action) is dict] if type(actions) is list else []
    )
    ours = set(map(fold, COMMANDS))
    return not written or any(fold(str(name)) not in ours for name in written)


def read_header(document: Document) -> tuple[str | None, list[Pack]]:
    """The edition and the packs that a file names, which decide how the rest of it reads."""
    value = document.value if type(document.value) is dict else {}
    # Other problems here are reported with the rest, when the whole file is read.
    discarded = Report(document, find_duplicates=False)
    if value.get("formatVersion") is not None:
        Version(FORMAT_VERSION).read(value["formatVersion"], ("formatVersion",), discarded)
    edition = (
        layout.EDITION.shape.read(value.get("edition"), ("edition",), discarded)
        if "edition" in value
        else None
    )
    if value.get("packs") is None:
        return edition, []
    report = Report(document, find_duplicates=False)
    packs = layout.PACKS.shape.read(value["packs"], ("packs",), report)
    # Without its packs, every card of theirs would be reported as unknown.
    report.raise_errors()
    return edition, packs or []


def _check_deck_counts(fields: Fields, report: Report) -> None:
    for key in DECK_KEYS:
        side = fields.get(key, {})
        decks = side.get("decks")
        if decks is None:
            continue
        if side.get("nrDecks", len(decks)) != len(decks):
            report.warn(
                (key, "nrDecks"), f"says {side['nrDecks']}, but the list has {plural(len(decks), 'deck')}"
            )
        for index, deck in enumerate(decks):
            if deck is not None and side.get("nrCardsInDeck", len(deck)) != len(deck):
                cause = f"says {side['nrCardsInDeck']}, but deck {index} has {plural(len(deck), 'card')}"
                report.warn((key, "nrCardsInDeck"), cause)
                break


def _check_start(game: Fields, document_fields: Fields, path: JsonPath, report: Report) -> None:
    start = game["startGame"]
    inside, beside = start.get("startingPlayer"), game.get("startingPlayer")
    if inside and beside and inside != beside:
        report.error((*path, "startingPlayer"), f"says {beside}, but startGame.startingPlayer says {inside}")
    written = report.document.value
    has_setup = written["games"][path[1]]["startGame"].get("setup") is not None
    for decks_key, index_key in zip(DECK_KEYS, DECK_INDEX_KEYS, strict=True):
        left_out = written.get(decks_key) is None
        decks = [] if left_out else document_fields.get(decks_key, {}).get("decks")
        index = start.get(index_key, 0)
        if decks is None or index < len(decks) or (has_setup and not index):
            continue
        cause = f"there is no deck {index}: {decks_key} has {plural(len(decks), 'deck')}, counted from 0"
        if left_out:
            cause = (
                f'"{decks_key}" is missing at the top of the file; only a game with a "setup" needs no deck'
            )
        report.error((*path, "startGame", index_key) if index_key in start else (*path, "startGame"), cause)


def _numbered_decks(fields: Fields, player: int) -> list[list[Card]]:
    decks = fields.get(DECK_KEYS[player - 1], {}).get("decks", [])
    return [numbered(deck or [], f"p{player}.deck") for deck in decks]


def _opening(game: Fields, decks: Decks, ruleset: Ruleset, mixes_seed: bool) -> Opening:
    start = game["startGame"]
    one, two = (
        own[start.get(key, 0)] if own else [] for own, key in zip(decks, DECK_INDEX_KEYS, strict=True)
    )
    heroes = heroes_in([start[key].card for key in HERO_KEYS], ruleset)
    seed, shuffles = start.get("shuffleSeed", 0), start.get("shuffle", True)
    starting_player = start.get("startingPlayer") or game.get("startingPlayer", 1)
    return Opening((one, two), heroes, seed, starting_player, shuffles, start.get("setup"), mixes_seed)


def heroes_in(cards: Iterable[Card], ruleset: Ruleset) -> tuple[Card, Card]:
    """The heroes as this edition has them."""
    one, two = cards
    return (
        Card("p1.hero", ruleset.cards[one.type.name], one.stats, one.json),
        Card("p2.hero", ruleset.cards[two.type.name], two.stats, two.json),
    )
