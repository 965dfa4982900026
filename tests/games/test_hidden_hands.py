"""Shared wins, what bots and people are told, and what `invariants` finds out about secrets."""

import json
from pathlib import Path

import pytest

import gamebatch
from gamebatch.kit import Outcome
from gamebatch.kit.secrecy import secrets_of
from gamebatch.replay.rules import find_game
from tests.games.examples import BONFIRE, HARBOUR, TIC_TAC_TOE, edited
from tests.support import write

TEA = {"command": "play", "card": "Tea"}
# Of the 14 Teas, 12 are dealt, so players 1 and 2 move once each.
TIE = {"startGame": {"players": 4, "deck": ["Tea"] * 14}, "actions": [TEA, TEA]}


def test_a_shared_win_is_neither_one_players_nor_a_draw():
    assert [Outcome.shared(each) for each in ([], [2, 2])] == [Outcome(None), Outcome(2)]
    assert Outcome.shared([3, 1]).winners == (1, 3)
    assert gamebatch.run({"games": [TIE]}, rules=HARBOUR) == [{"gameEnded": "Players 1 and 2 won."}]
    state = gamebatch.create_game({"games": [TIE]}, rules=HARBOUR)
    state.step(TEA)
    state.step(TEA)
    assert (state.winner, state.winners) == (None, (1, 2))


@pytest.mark.parametrize(("winner", "code"), [([2, 1], 0), ([1, 3], 1), (1, 1), ("draw", 1), ([1, 5], 2)])
def test_a_shared_win_can_be_expected(cli, winner, code):
    write("a.json", {"games": [TIE | {"actions": [TEA, TEA | {"expect": {"winner": winner}}]}]})
    assert cli("run", "a.json", "--rules", HARBOUR).exit_code == code


def test_a_tournament_counts_a_shared_win_for_each_winner(cli):
    write("all.py", edited(HARBOUR, "if trader.coins == most", "if number < 3"))
    command = [
        "tournament",
        *["random"] * 3,
        "--rules",
        "all.py",
        "--players",
        3,
        "--games",
        3,
        "--out",
        "cup",
    ]
    for _ in ("played", "resumed"):
        assert cli(*command, "--jobs", 1).exit_code == 0
    board = json.loads(Path("cup/leaderboard.json").read_text())
    assert board["ends"] == {"shared-win": 3}
    assert [(bot["wins"], bot["draws"], bot["losses"]) for bot in board["bots"]] == [(2, 0, 1)] * 3


# It always plays a Spy if it can, and fails on an event that is not for it.
SPY = """
def choose(view, moves, events):
    own = events[0]["player"]
    assert [event["event"] for event in events[:3]] == ["drawn"] * 3
    assert all(event["player"] == own for event in events if event["event"] in ("drawn", "spied"))
    played = [event for event in events if event["event"] == "played"]
    assert [event["card"] for event in played] == [card["name"] for card in view["played"]]
    spies = sum((event["card"], event["player"]) == ("Spy", own) for event in played)
    assert spies == sum("hand" in event for event in events)
    return next((move for move in moves if move.get("rival") and move["card"] == "Spy"), moves[0])
"""


def test_a_bot_is_told_the_events_that_its_player_has_seen(cli):
    flags = ["--rules", HARBOUR, "--games", 4, "--jobs", 1, "--seed", 1, "--move-time", 9000, "--no-sandbox"]
    assert cli("tournament", write("spy.py", SPY), "random", *flags, "--out", "cup").exit_code == 0
    records = [json.loads(line) for line in Path("cup/results.jsonl").read_text().splitlines()]
    assert [record["faults"] for record in records] == [[]] * 4
    result = cli("play", "--against", "spy.py", *flags[:2], "--move-time", 9000, stdin="0\n0\nundo\n0\n0\n")
    assert result.stdout.count("the bot plays") == 4
    assert "forfeits" not in result.stdout


def test_gwentstones_events_reach_a_bot_without_the_ids_that_tell_of_the_shuffle(cli):
    bot = """
def choose(view, moves, events):
    assert ".deck" not in str(events)
    assert {event["player"] for event in events if event["event"] == "drawn"} == {view["player"]}
    return moves[-1]
"""
    flags = [
        "--games",
        2,
        "--jobs",
        1,
        "--move-time",
        9000,
        "--no-sandbox",
        "--pack",
        "arcana",
        "--rounds",
        15,
    ]
    cli("tournament", write("bot.py", bot), "greedy", *flags, "--out", "cup")
    assert Path("cup/results.jsonl").read_text().count('"faults":[]') == 2


def test_equal_hands_are_not_shown_to_a_spectator():
    state = gamebatch.create_game({"games": [TIE]}, rules=HARBOUR)._state
    traders = {str(player): {"coins": 1, "dog": False} for player in (1, 2, 3, 4)}
    public = {"traders": traders, "deck": 2, "dumped": 0, "played": []}
    assert secrets_of(find_game(str(HARBOUR))).public_part(state) == public


def pages_differ(cli, player, *games, rules=HARBOUR):
    flags = ("--rules", rules, "--player", player, "-o", "-")
    one, other = (cli("view", write("a.json", {"games": [game]}), *flags).stdout for game in games)
    assert one.startswith("<!doctype")
    return one != other


@pytest.mark.parametrize(("player", "knows"), [(0, False), (1, True), (2, False)])
def test_a_players_replay_has_no_trace_of_anothers_secret_move(cli, player, knows):
    state = gamebatch.create_game({"games": [{"actions": []}]}, rules=HARBOUR)
    dumps = [move.to_json() for move in gamebatch.legal_actions(state) if move.command == "dump"]
    assert pages_differ(cli, player, *({"actions": [dump]} for dump in dumps[:2])) == knows


@pytest.mark.parametrize(("player", "knows"), [(0, False), (1, False), (2, True)])
def test_a_ships_replay_has_no_trace_of_anothers_shots(cli, player, knows):
    ships = [{"x": 200, "y": 200, "heading": 0}, {"x": 800, "y": 800, "heading": 0}]
    games = [
        {
            "startGame": {"ships": ships, "islands": []},
            "actions": [{"command": "orders", "ships": [{}, orders], "turns": 3}],
        }
        for orders in ({"fireSector": 1}, {})
    ]
    assert pages_differ(cli, player, *games, rules="boats") == knows


def test_a_shared_terminal_shows_each_player_only_their_own_cards(cli):
    write("a.json", {"games": [{"actions": []}]})
    state = gamebatch.create_game("a.json", rules=HARBOUR)
    hands = [
        ", ".join(card["name"] for card in gamebatch.player_view(state, each)["hand"]) for each in (1, 2)
    ]
    typed = f"\ngetTrader 2\ndump {hands[0].split(',')[0]}\n\n\nundo\n"
    result = cli("play", "a.json", "--rules", HARBOUR, "--shared", stdin=typed)
    first, second = result.output.split("Pass the screen to player 2")
    assert [f"hand: {hands[0]}" in first, f"hand: {hands[1]}" in second] == [True, True]
    assert "player 2 draws" not in first
    assert "player 1 draws" not in second
    assert "that is hidden from you" in first
    assert "player 1 dumps a card" in second
    assert "only the player who made a move can take it back" in second


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        (HARBOUR, ["        guess = port.copy()\n", "        return port.copy()\n"]),
        (HARBOUR, ["piles = [guess.deck, guess.dumped,", "piles = [guess.dumped,"]),
        (
            HARBOUR,
            ["        return guess\n", "        guess.deck[-1:] = port.deck[-1:]\n        return guess\n"],
        ),
        (BONFIRE, ["        guessed = {", "        return camp.copy()\n        guessed = {"]),
    ],
    ids=["all", "the deck", "the top card", "bonfire"],
)
def test_a_guess_that_peeks_is_caught(cli, game, changes):
    result = cli("invariants", "--rules", write("game.py", edited(game, *changes)))
    assert result.exit_code == 1
    assert result.stdout.startswith("FAIL a guess knows only the view")


def test_a_failure_on_a_command_that_invariants_made_up_names_it(cli):
    game = write("game.py", edited(HARBOUR, "port.traders.get(self.player)", "port.traders[self.player]"))
    result = cli("invariants", "--rules", game)
    assert result.exit_code == 2
    assert ', on {"command":"getTrader","player":' in result.stderr


def test_a_guess_may_be_a_copy_if_nothing_is_hidden(cli):
    parts = "    def view(self, grid, player): return [player, grid.turn, grid.squares]\n"
    parts += "    def guess(self, grid, player, rng): return grid.copy()\n    def start("
    result = cli("invariants", "--rules", write("game.py", edited(TIC_TAC_TOE, "    def start(", parts)))
    assert result.exit_code == 0
    assert "a guess knows only the view: not tried" in result.stdout


def test_events_that_tell_more_than_the_view_are_shown(cli):
    def telling(*changes):
        result = cli("invariants", "--rules", write("game.py", edited(HARBOUR, *changes)), "--games", 8)
        assert result.exit_code == 0
        return {line.split(":")[0].strip() for line in result.stdout.splitlines() if line.startswith("  ")}

    meant = telling()
    assert "spied, after their own move" in meant
    assert not any(line.startswith(("drawn", "dumped")) for line in meant)
    assert "dumped, after another's move" in telling("dumps a card", "dumps {self.card}")
    assert "drawn, after another's move" in telling("number, card=card,", "number, seen_by=None, card=card,")


def test_cards_and_rules_list_a_games_cards(cli):
    assert "Silk: cost 3\n    Gain 7 coins.\n" in cli("cards", "--rules", HARBOUR).stdout
    assert "| Silk | cost 3 | Gain 7 coins. |" in cli("rules", "--rules", HARBOUR).stdout
    assert gamebatch.list_cards(rules=BONFIRE) == [
        {"name": "Twig", "heat": 1, "text": ""},
        {"name": "Log", "heat": 3, "text": ""},
    ]
