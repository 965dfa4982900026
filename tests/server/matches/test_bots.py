"""The built-in bots and their processes."""

import asyncio
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import Random
from time import monotonic

import psutil
import pytest

from gamebatch.tools.server.workers import JobError, Workers
from tests.server.matches.playing import FAST, Tab, any_gesture, arrive, eventually, new_game
from tests.support import posix_only, write


def run(coroutine):
    """In a thread, since Playwright keeps a loop running in this one after any browser test."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


def against_bot(server, bot="greedy"):
    visitor = server.visitor()
    return Tab(visitor, new_game(visitor, "bot", bot=bot))


def own_turn(tab):
    return tab.until(lambda state: state["toMove"] in (1, None))


def pass_turns(tab, turns):
    for _ in range(turns):
        if own_turn(tab)["toMove"]:
            tab.move()
    return own_turn(tab)


def thinkers(server):
    children = psutil.Process(server.process.pid).children(recursive=True)
    return [child for child in children if "--multiprocessing-fork" in child.cmdline()]


def test_a_bot_beats_a_player_who_only_passes_and_plays_again(server):
    tab = against_bot(server, "search")
    assert tab.state["names"]["2"] == "Search bot"
    assert pass_turns(tab, 60)["result"]["winner"] == 2
    tab.send("rematch")
    again = tab.until(lambda state: state["rematch"]["game"])["rematch"]["game"]
    assert own_turn(Tab(tab.visitor, again))["status"] == "running"
    assert "warning" not in server.log.read_text()


def test_a_hung_bot_delays_no_other_game_and_bots_die_with_the_server(serve):
    write("long.json", {"formatVersion": 1, "name": "long", "cards": [], "settings": {"heroHealth": 1000}})
    server = serve("--pack", "long.json", **FAST, bot_seconds=600)
    stuck = against_bot(server)
    pass_turns(stuck, 5)
    (hung,) = thinkers(server)
    hung.suspend()
    try:
        # It has cards and mana by now, so it has to think.
        version = stuck.move()["version"]
        other, rng = against_bot(server), Random(1)
        while own_turn(other)["version"] < 30 and not other.state["result"]:
            other.move(any_gesture(other.state, rng))
        assert Tab(stuck.visitor, stuck.game).state["version"] == version
    finally:
        hung.resume()
    stuck.at(version + 1)
    processes = thinkers(server)
    assert len(processes) == 2
    server.kill()
    eventually(lambda: all(map(has_ended, processes)))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@posix_only
def test_ctrl_c_stops_a_server_whose_bots_are_playing(server):
    visitor = server.visitor()
    Tab(visitor, new_game(visitor, "bots", bot="search")).at(10)
    processes = thinkers(server)
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(30) == 130
    assert processes
    eventually(lambda: all(map(has_ended, processes)))


def test_a_bot_that_is_out_of_time_passes(serve):
    server = serve(**FAST, bot_seconds=0)
    state = pass_turns(against_bot(server), 4)
    assert state["frame"]["scene"]["rows"] == [[], [], [], []]
    assert "the bot greedy made no move: it took more than 0 seconds" in server.log.read_text()


def test_a_process_that_dies_is_replaced():
    async def jobs():
        with closing(Workers(1, 60)) as workers:
            with pytest.raises(JobError, match="its process ended"):
                await workers.run(os._exit, 1)
            assert await workers.run(abs, -2) == 2

    run(jobs())


def test_bots_play_each_other_at_a_pace_and_only_while_watched(serve):
    server = serve(bot_pause_seconds=0.2, unwatched_seconds=1)
    creator, visitor = server.visitor(), arrive(server)
    game = new_game(creator, "bots")
    began = monotonic()
    spectator = Tab(visitor, game)
    assert spectator.at(3)["frame"]["viewer"] == 0
    assert monotonic() - began >= 0.59
    assert spectator.refusal("concede") == "Only the players can do that."
    spectator.socket.close()
    eventually(lambda: creator.get("/api/lobby").json["games"][0]["status"] == "over")
    result = Tab(creator, game).state["result"]
    assert result == {"winner": None, "cause": "The game was stopped, since nobody was watching."}


def test_a_game_that_goes_on_too_long_is_stopped(serve):
    creator = serve(**FAST, moves_in_a_game=8).visitor()
    state = Tab(creator, new_game(creator, "bots")).until_over()
    assert state["version"] == 8
    assert state["result"] == {"winner": None, "cause": "The game was stopped after 8 moves."}
