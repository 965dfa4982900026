"""What a game's socket and the lobby refuse."""

import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from gamebatch.tools.server.limits import Limits
from tests.server.matches.playing import (
    FAST,
    Tab,
    arrive,
    ask_for_game,
    eventually,
    join,
    new_game,
    two_players,
)
from tests.support import ROOT


def on_one_screen(visitor):
    return Tab(visitor, new_game(visitor, "local"))


def test_a_socket_refuses_a_foreign_host_or_origin(server):
    visitor = server.visitor()
    path = f"/games/{new_game(visitor, 'local')}/socket"
    with visitor.socket(path, origin=server.url) as own:
        assert '"seats":[1,2]' in own.recv(30)
    for origin in ("http://other.example", "null", f"http://127.0.0.1:{server.port + 1}"):
        with pytest.raises(InvalidStatus, match="403"), visitor.socket(path, origin=origin):
            pass
    # The connection goes to our server, and the name is only in the header.
    with (
        socket.create_connection(("127.0.0.1", server.port)) as line,
        pytest.raises(InvalidStatus, match="403"),
        connect(f"ws://other.example{path}", sock=line, proxy=None),
    ):
        pass
    foreign = {"Origin": "http://other.example"}
    assert visitor.post("/api/games", {"mode": "local", "deck": "starter-1"}, headers=foreign).status == 403


def test_the_size_and_rate_of_messages_and_chat(serve):
    server = serve(chat_a_second=0, chat_lines=3, messages_a_second=0)
    tab = on_one_screen(server.visitor())
    assert "300 characters" in tab.refusal("chat", text="x" * 301)
    for number in range(5):
        tab.send("chat", text=str(number) * 300)
    assert "too fast" in tab.refusal("chat", text="6")
    second = Tab(tab.visitor, tab.game)
    assert [line["text"][0] for line in second.first["chat"]] == ["2", "3", "4"]
    assert "too fast" in second.refusal("chat", text="6")
    second.socket.send("x" * 4097)
    assert second.close_code() == 1009

    flooder = on_one_screen(server.visitor())
    for _ in range(61):
        flooder.send("rematch")
    assert flooder.close_code() == 1013
    assert sum("not over" in message for message in flooder.received) == 60
    assert "Too many messages" in flooder.received[-1]
    assert tab.move()["version"] == 1
    assert ask_for_game(tab.visitor, "local", name="x" * 2**20).status == 413


def test_a_stalled_spectator_is_dropped_and_delays_nobody(serve):
    server = serve(waiting_messages=5, chat_length=10**6, message_bytes=10**6, chat_burst=100, **FAST)
    player = on_one_screen(server.visitor())
    line = socket.socket()
    line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    line.connect(("127.0.0.1", server.port))
    stalled = Tab(arrive(server), player.game, sock=line, max_queue=1)
    # More than the system's buffers hold.
    for _ in range(40):
        player.send("chat", text="x" * 500_000)
        player.move()
    assert stalled.close_code() == 1013
    assert stalled.state["version"] < player.state["version"]
    assert Tab(stalled.visitor, player.game).state["version"] == player.state["version"]


def test_a_visitor_has_a_share_of_unfinished_games(serve):
    server = serve(games_of_a_visitor=2)
    visitor = server.visitor()
    tab = on_one_screen(visitor)
    new_game(visitor, "person")
    assert ask_for_game(visitor, "bot").status == 429
    assert join(visitor, new_game(server.visitor(), "person", isListed=True)).status == 429
    tab.send("concede")
    tab.until_over()
    new_game(visitor, "bot")
    assert "2 unfinished games" in tab.refusal("rematch")


def test_a_full_server_makes_room_from_finished_and_then_abandoned_games(serve):
    server = serve(games=3)
    visitor = server.visitor()
    oldest, older = new_game(visitor, "local"), new_game(visitor, "local")
    finished = on_one_screen(visitor)
    assert ask_for_game(visitor, "local").status == 503
    finished.send("concede")
    finished.until_over()
    finished.socket.close()
    eventually(lambda: ask_for_game(visitor, "local").status == 200)
    assert visitor.get(f"/games/{finished.game}/replay").status == 404

    server.kill()
    server.limits["abandoned_seconds"] = 0
    server.start()
    Tab(visitor, oldest)
    new_game(visitor, "local")
    games = [game["id"] for game in visitor.get("/api/lobby").json["games"]]
    assert len(games) == 3
    assert oldest in games
    assert older not in games


def test_old_games_expire_unless_someone_has_them_open(serve):
    visitor = serve(kept_seconds=1, unwatched_seconds=0.2).visitor()
    tab = on_one_screen(visitor)
    new_game(visitor, "person")
    eventually(lambda: len(visitor.get("/api/lobby").json["games"]) == 1)
    assert tab.move()["version"] == 1


def test_spectators_cannot_keep_players_out(serve):
    server = serve(sockets=8, sockets_of_a_visitor=2, spectators=3, spectators_of_a_game=2)
    one, two = two_players(server)
    other = on_one_screen(server.visitor())

    def answer(visitor, game):
        return Tab(visitor, game).first.get("message", "admitted")

    no_room = "There is no room for another spectator."
    assert [answer(arrive(server), one.game) for _ in range(3)] == ["admitted", "admitted", no_room]
    assert [answer(arrive(server), other.game) for _ in range(2)] == ["admitted", no_room]
    assert answer(one.visitor, one.game) == "admitted"
    assert "Close a tab" in answer(one.visitor, one.game)
    assert answer(two.visitor, one.game) == "admitted"
    assert answer(other.visitor, other.game) == "The server has too many connections."
    two.socket.close()
    eventually(lambda: answer(other.visitor, other.game) == "admitted")


def test_a_visitor_waits_for_one_replay_before_the_next(serve):
    tab = on_one_screen(serve(replays_of_a_visitor=1).visitor())
    tab.send("concede")
    tab.until_over()
    path = f"/games/{tab.game}/replay"
    # The first has to start a process, which takes far longer than asking again.
    with ThreadPoolExecutor(2) as threads:
        assert sorted(answer.status for answer in threads.map(tab.visitor.get, [path] * 2)) == [200, 429]
    assert tab.visitor.get(path).status == 200


def test_the_manual_states_the_limits():
    manual = (ROOT / "docs" / "serve.md").read_text("utf-8")
    rows = [
        "; {requests_a_second} a second, after {request_burst} at once",
        "| {message_bytes:,} bytes; {messages_a_second} a second, after {message_burst} at once",
        "| {chat_length} characters; {chat_a_second} a second, after {chat_burst} at once",
        "| {games:,} in all; {games_of_a_visitor} unfinished",
        "| {moves_in_a_game:,} |",
        "| {sockets} in all; {sockets_of_a_visitor} for",
        "| {spectators} in all; {spectators_of_a_game} in",
        "| {bot_seconds} seconds a move; {bot_processes} thinking",
    ]
    assert [row for row in rows if row.format(**Limits()._asdict()) not in manual] == []


def conceded(visitor, moves):
    tab = on_one_screen(visitor)
    for _ in range(moves):
        tab.move()
    tab.send("concede")
    tab.until_over()
    tab.socket.close()
    return tab.game


def test_a_game_with_a_move_stays_until_its_player_or_the_owner_deletes_it(serve):
    server = serve(games=3)
    player, flooder = arrive(server), arrive(server)
    games = [conceded(player, 1) for _ in range(3)]
    server.kill()
    server.limits |= {"kept_seconds": 0, "abandoned_seconds": 0, "unwatched_seconds": 0.1}
    server.start()
    assert ask_for_game(flooder, "local").status == 503
    assert [game["id"] for game in player.get("/api/lobby").json["games"]] == games[::-1]
    for path in (f"/api/games/{games[0]}", "/api/games/old"):
        assert flooder.request("DELETE", path).status == 403
    assert player.request("DELETE", f"/api/games/{games[0]}").status == 200
    assert [player.get(f"/games/{game}").status for game in games] == [404, 200, 200]
    assert server.owner().request("DELETE", "/api/games/old").json == {"deleted": 2}


def test_names_and_chat_keep_their_joiners(server):
    text = "\u2764\ufe0f \U0001f468\u200d\U0001f467 \u0645\u06cc\u200c\u0631\u0648\u0645"
    visitor = server.visitor()
    tab = Tab(visitor, new_game(visitor, "local", name=text, other={"name": text}))
    tab.send("chat", text=text)
    tab.move()
    [line] = Tab(visitor, tab.game).first["chat"]
    assert (line["name"], line["text"]) == (text, text)


@pytest.mark.skipif(sys.platform != "linux", reason="sets the limit of another process")
def test_a_full_disk_is_a_clear_refusal(serve):
    server = serve()
    psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_FSIZE, (1, 1))
    answer = ask_for_game(server.visitor(), "local")
    assert (answer.status, "disk may be full" in answer.json["error"]) == (507, True)
