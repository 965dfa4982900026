"""Which command and rule lie behind a difference. A query only shows what an earlier move did."""

from collections.abc import Iterable, Iterator, Sequence

from gamebatch.documents.long_lists import digest
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.actions.base import Move
from gamebatch.games.gwentstone.actions.queries import GetCardAtPosition, Query
from gamebatch.games.gwentstone.cards.packs import CARD_RULE
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.rules import GwentStoneScenario, game_of
from gamebatch.games.gwentstone.testing.aspects import cards_in, differing_aspects, differing_names
from gamebatch.games.gwentstone.testing.checks import CHECKS
from gamebatch.kit import START, Blame, Event, Step

_Happening = tuple[Step[State], Event]
_DEALING = Blame("startGame", "2.1", START)


def blame(scenario: GwentStoneScenario, steps: Sequence[Step[State]], other: Json) -> Blame:
    """`other` is what the other engine wrote at the last step, or None."""
    step = steps[-1]
    action = step.action
    if action is None:
        return _DEALING
    if isinstance(action, Move):
        return Blame(action.command, _rule_of_move(step, action, other), step.number)
    answered = type(other) is dict and other.get("command") == action.command and "output" in other
    if answered and isinstance(action, Query):
        if action.lists_unplayed_cards and _changed_by_an_earlier_game(other["output"], scenario, step.game):
            return _DEALING
        if earlier := _earlier_cause(steps, action, other["output"]):
            return earlier
    return Blame(action.command, action.rule, step.number)


def _changed_by_an_earlier_game(unplayed: Json, scenario: GwentStoneScenario, game: int) -> bool:
    """Whether any of these cards differs from how the file has it, though this game has not played it."""
    if game == 0:
        return False
    written = {digest(card.json) for deck in scenario.games[game].setup.decks for card in deck}
    has_changed = any(digest(card) not in written for card in cards_in(unplayed))
    return has_changed and _have_the_right_keys(unplayed, scenario)


def _have_the_right_keys(output: Json, scenario: GwentStoneScenario) -> bool:
    """Whether the cards have the right keys, so that only their values can be at fault."""
    forms = {
        name: card.output(card.defaults).keys() for name, card in game_of(scenario).ruleset.cards.items()
    }
    return all(card.keys() == forms.get(str(card["name"])) for card in cards_in(output))


def _rule_of_move(step: Step[State], move: Move, other: Json) -> str:
    if step.refusal:
        return step.refusal.rule
    said = other if type(other) is dict else {}
    if step.entry or "gameEnded" in said:
        return "3.4"
    refusals = step.state.ruleset.refusals
    cited = (rule for rule in CHECKS.get(move.command, ()) if refusals[rule].message == said.get("error"))
    return next(cited, move.rule if move.command in CHECKS else CARD_RULE)


def _earlier_cause(steps: Sequence[Step[State]], query: Query, theirs: Json) -> Blame | None:
    suspect = next(_suspects(steps, query, theirs), None)
    if suspect is None:
        return None
    step, event = suspect
    if step.action is None:
        return Blame("startGame", "2.2" if event["event"] == "drawn" else "2.3", START)
    left_dead = any(type(card.get("health")) is int and card["health"] <= 0 for card in cards_in(theirs))
    if event["event"] == "died" and left_dead:
        return Blame("any move", "1.3", step.number)
    return Blame(step.action.command, event["rule"], step.number)


def _suspects(steps: Sequence[Step[State]], query: Query, theirs: Json) -> Iterator[_Happening]:
    """The likeliest first: what touched the very field that differs, then its card, then the answer."""
    last = steps[-1]
    recent = list(_latest_first(_since_last_asked(steps, query)))
    aspects = differing_aspects(query, last.state, theirs)
    # These queries may now show a card that they did not show when they last agreed.
    shows_a_part = query.is_a_selection or isinstance(query, GetCardAtPosition)
    stats = [aspect for aspect in aspects if shows_a_part and aspect.field in ("attack", "health")]
    for wanted, happenings in ((aspects, recent), (stats, _latest_first(reversed(steps)))):
        for step, event in happenings:
            if any(aspect.is_touched_by(event) for aspect in wanted):
                yield step, event
    names = differing_names((last.entry or {}).get("output"), theirs)
    shown = [(step, event) for step, event in recent if query.is_changed_by(event, step.state)]
    yield from ((step, event) for step, event in shown if event.get("name") in names)
    if names or not query.is_a_selection:
        yield from shown


def _latest_first(steps_backwards: Iterable[Step[State]]) -> Iterator[_Happening]:
    return ((step, event) for step in steps_backwards for event in reversed(step.events))


def _since_last_asked(steps: Sequence[Step[State]], query: Query) -> Iterator[Step[State]]:
    for step in reversed(steps[:-1]):
        if step.action == query:
            return
        yield step
