"""`greedy` and `search`, which know only their view. Stored tournaments need their moves to stay the same."""

from collections.abc import Sequence
from typing import NamedTuple

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.actions.base import AnyMove
from gamebatch.games.gwentstone.actions.legal_moves import legal_moves
from gamebatch.games.gwentstone.engine.state import ROW_OWNERS, Player, State
from gamebatch.kit import Bot, Turn

WIN = 1e6
END = "endPlayerTurn"
SEARCH_NODES = 1500
_BEAM = 5
_LINES_ANSWERED = 12
LONGEST_TURN = 30
# What a hero at full health is worth, whatever the house rules make that health.
_WHOLE_HERO = 15
# More than a card in hand, so that a card whose effect comes later is worth playing.
_WAITING_EFFECT = 1.5


def score(state: State, player: int) -> float:
    """How good a position is for this player."""
    if state.is_over:
        if state.winner is None:
            return 0
        return WIN if state.winner == player else -WIN
    one, two = state.players
    own, enemy = (one, two) if player == 1 else (two, one)
    return _strength(state, own) - _strength(state, enemy)


def useful_cards(state: State, player: Player) -> int:
    """A card that leaves no room for the next draw adds nothing."""
    settings = state.ruleset.settings
    if settings.hand_limit is None:
        return len(player.hand)
    return min(len(player.hand), max(0, settings.hand_limit - settings.cards_per_round))


def waiting_effects(state: State, player: Player) -> int:
    """A change to attack or health is left out, since it counts with the minion that has it."""
    own = (
        attached.modifier
        for attached in state.attached
        if attached.owner == player.number and attached.entered
    )
    return sum(not (modifier and (modifier.attack or modifier.health)) for modifier in own)


def _strength(state: State, player: Player) -> float:
    total = _WHOLE_HERO / state.ruleset.settings.hero_health * player.hero.health
    total += 0.5 * useful_cards(state, player)
    if state.attached:
        for _ in range(waiting_effects(state, player)):
            total += _WAITING_EFFECT
    for row in player.rows:
        for minion in row:
            total += (
                2
                + (0.6 if minion.frozen else 1.2) * minion.attack
                + 0.6 * minion.health
                + 0.5 * len(minion.counters)
            )
    return total


def after(state: State, move: AnyMove) -> State:
    following = state.copy()
    move.take_effect(following)
    return following


def answered(state: State) -> State:
    """Take each pending choice's first option, in place. A spell that asks something has done nothing yet."""
    for _ in range(LONGEST_TURN):
        if not state.choice:
            break
        legal_moves(state)[0].take_effect(state)
    return state


def best_move(state: State, moves: Sequence[AnyMove]) -> AnyMove:
    """Ending the turn is scored as doing nothing, since what the next round brings is not its doing."""
    player = state.current_player
    now = score(state, player) + 1e-9

    def value(move: AnyMove) -> float:
        if move.command == END:
            return now
        following = after(state, move)
        return score(answered(following) if following.choice and state.ruleset.is_rich else following, player)

    return max(moves, key=value)


class GreedyBot(Bot[State]):
    """Makes the move that most improves the position, until none does."""

    strength = "easy: it takes the best move in sight, and nearly always beats random"

    def choose(self, turn: Turn[State]) -> AnyMove:
        moves = turn.moves or []
        if len(moves) == 1:
            return moves[0]
        return best_move(turn.guess(self.rng), moves)


class _Line(NamedTuple):
    score: float
    state: State
    # Each move, with the position that it is meant for.
    plan: tuple[tuple[object, AnyMove], ...]


class SearchBot(Bot[State]):
    """Plans its whole turn by beam search in a sampled state, and tries the best against a greedy reply.

    Its budget is a number of positions, not a time, so it plays alike on any machine.
    """

    strength = "medium: it plans its turn, and wins 6 games in 10 against greedy"

    def start(self, player: int, seed: int) -> None:
        super().start(player, seed)
        self.plan: list[tuple[object, AnyMove]] = []

    def choose(self, turn: Turn[State]) -> AnyMove:
        moves = turn.moves or []
        if len(moves) == 1:
            self.plan = []
            return moves[0]
        seen = turn.view()
        if not self.plan or self.plan[0][0] != _seen_in(seen) or self.plan[0][1] not in moves:
            self.plan = list(self._search(turn.guess(self.rng)).plan)
        return self.plan.pop(0)[1]

    def _search(self, root: State) -> _Line:
        self.nodes = SEARCH_NODES
        player = root.current_player
        finished: list[_Line] = []
        beam = [_Line(score(root, player), root, ())]
        while beam:
            children: dict[object, _Line] = {}
            for line in beam:
                here = position(line.state)
                for move in legal_moves(line.state):
                    self.nodes -= 1
                    state, plan = after(line.state, move), (*line.plan, (here, move))
                    child = _Line(
                        line.score if move.command == END and not state.is_over else score(state, player),
                        state,
                        plan,
                    )
                    if state.is_over or state.current_player != player or move.command == END:
                        finished.append(child)
                    else:
                        # Moves in another order often lead to the same position.
                        children.setdefault((position(state), state.choice and move), child)
            width = _BEAM if self.nodes > SEARCH_NODES // 2 else 1
            beam = sorted(children.values(), key=lambda line: -line.score)[:width]
            if self.nodes <= 0:
                finished += beam
                break
        finished.sort(key=lambda line: -line.score)
        return max(
            finished[:_LINES_ANSWERED], key=lambda line: self._after_reply(line, line is finished[0], player)
        )

    def _after_reply(self, line: _Line, is_best: bool, player: int) -> float:
        """The score after the opponent's greedy turn. Once the budget is spent, only the best line counts."""
        state = line.state
        for _ in range(LONGEST_TURN):
            if state.is_over or (state.turn == player and not state.choice):
                break
            if self.nodes <= 0:
                return line.score if is_best else -2 * WIN
            moves = legal_moves(state)
            self.nodes -= len(moves)
            state = after(state, best_move(state, moves))
        return score(state, player)


def position(state: State) -> object:
    table = tuple(
        (unit.entered, unit.owner, unit.attack, unit.health, unit.frozen, unit.spent)
        for unit in state.minions()
    )
    sides = tuple((side.hero.health, side.hero.spent, side.mana, len(side.hand)) for side in state.players)
    return table, sides, tuple(card.type.name for card in state.players[state.current_player - 1].hand)


def _seen_in(view: dict[str, Json]) -> object:
    """What `position` gives, from a view."""
    table = tuple(
        (unit["entered"], ROW_OWNERS[x], unit["attackDamage"], unit["health"], unit["frozen"], unit["spent"])
        for x, row in enumerate(view["table"])
        for unit in row
    )
    sides = tuple(
        (side["hero"]["health"], side["hero"]["spent"], side["mana"], side["handCount"])
        for side in view["players"]
    )
    return table, sides, tuple(card["name"] for card in view["hand"])
