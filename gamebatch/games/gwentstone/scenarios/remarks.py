"""What `validate` says of a GwentStone file, beyond what running it needs."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.long_lists import map_items
from gamebatch.documents.report import MAX_WARNINGS
from gamebatch.documents.text import Json, JsonPath, plural, show
from gamebatch.games.gwentstone.cards.rulesets import in_edition
from gamebatch.games.gwentstone.engine.state import State, first_generator
from gamebatch.games.gwentstone.rules import GwentStoneScenario, game_of
from gamebatch.games.gwentstone.scenarios.layout import DECK_KEYS
from gamebatch.games.gwentstone.scenarios.reader import heroes_in
from gamebatch.kit import Step, step_path
from gamebatch.replay.loop import trace


def remarks(scenario: GwentStoneScenario, strict: bool) -> list[Diagnostic]:
    severity = "error" if strict else "warning"
    found = islice(chain(_doubts(scenario), _broken_deck_limits(scenario)), MAX_WARNINGS)
    doubts = [scenario.document.diagnostic(path, cause, severity) for path, cause in found]
    return [*doubts, *_unmixed_pick(scenario)]


def _in_other_edition(scenario: GwentStoneScenario) -> GwentStoneScenario:
    """The same commands under the other edition's heroes. The scenario must have nothing classic in it."""
    ruleset = game_of(scenario).ruleset
    ruleset = in_edition(ruleset, "lite" if ruleset.edition == "classic" else "classic")
    games = map_items(
        scenario.games,
        lambda game: game._replace(setup=game.setup._replace(heroes=heroes_in(game.setup.heroes, ruleset))),
    )
    return scenario._replace(rules=game_of(scenario).with_ruleset(ruleset), games=games)


def _unmixed_pick(scenario: GwentStoneScenario) -> Iterator[Diagnostic]:
    """A note at the first random pick of a version 1 file."""
    can_pick = game_of(scenario).ruleset.packs or game_of(scenario).ruleset.plugins
    for step in trace(scenario) if can_pick else ():
        game = scenario.games[step.game].setup
        if not game.mixes_seed and step.state.generator != first_generator(game.seed, mixes_seed=False):
            cause = (
                "this makes a random pick, and in format version 1 nearby seeds pick alike; "
                '"formatVersion": 2 mends that, and may change the output'
            )
            yield scenario.document.diagnostic(step_path(step.game, step.number), cause, "note")
            return


def _doubts(scenario: GwentStoneScenario) -> Iterator[tuple[JsonPath, str]]:
    if game_of(scenario).edition_is_certain:
        return
    for lite, classic in zip(trace(scenario), trace(_in_other_edition(scenario)), strict=True):
        if _changes(lite) != _changes(classic):
            # The editions differ in their heroes, and in the cards that an effect can find.
            by_hero = any(event["rule"] == "5.5" for event in lite.events)
            hero = show(lite.state.active.hero.type.name) if by_hero else "a card"
            cause = (
                f"the edition was only inferred to be lite, and in classic {hero} would act differently here"
            )
            yield step_path(lite.game, lite.number), f'{cause}; state it with "edition", or with --edition'
            return


def _broken_deck_limits(scenario: GwentStoneScenario) -> Iterator[tuple[JsonPath, str]]:
    for pack in game_of(scenario).ruleset.packs:
        limits, allows = pack.deck_limits, f"the pack {show(pack.name)} allows"
        for key, decks in zip(DECK_KEYS, game_of(scenario).decks, strict=True):
            for index, deck in enumerate(decks):
                path, size = (key, "decks", index), f"this deck has {plural(len(deck), 'card')}"
                if len(deck) < limits.get("minSize", 0):
                    yield path, f"{size}, but {allows} no fewer than {limits['minSize']}"
                if len(deck) > limits.get("maxSize", len(deck)):
                    yield path, f"{size}, but {allows} at most {limits['maxSize']}"
                for name, copies in Counter(card.type.name for card in deck).items():
                    if copies > limits.get("maxCopies", copies):
                        yield (
                            path,
                            f"this deck has {copies} of {show(name)}, but {allows} {limits['maxCopies']}",
                        )


def _changes(step: Step[State]) -> list[Json]:
    return [event for event in step.events if event["event"] != "tied"]
