"""The lobby and a game's page, in a real browser."""

import json
from contextlib import closing

import pytest

from tests.server.playing import (
    IS_SETTLED,
    Cable,
    end_turn,
    game_module,
    hand,
    is_to_move,
    join,
    make_a_move,
    read_the_guide,
    start,
    table,
    version,
    wait_for_version,
    wait_until,
)

MARKUP = "<img src=x onerror=alert(1)>"
HIDDEN = "a hidden card"


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def short_server(serve, tmp_path):
    """Its heroes have little health, so that a whole game is quick."""
    pack = {"formatVersion": 1, "name": "short", "settings": {"heroHealth": 4, "openingHand": 4}}
    (tmp_path / "short.json").write_text(json.dumps(pack))
    return serve("--pack", "short.json", bot_pause_seconds=0)


def path_of(url):
    return "/" + url.split("/", 3)[3]


def seat_two_people(server, visit, guest_name="Bob"):
    """The page of the player to move, and the other's."""
    host = visit(server)
    start(host, "Invite a person")
    guest = visit(server, path_of(host.input_value("#invitation")))
    join(guest, guest_name)
    host.wait_for_selector("#concede")
    return (host, guest) if is_to_move(host) else (guest, host)


def test_two_people_play_a_whole_game_before_a_spectator(short_server, visit, cli, tmp_path):
    players = seat_two_people(short_server, visit)
    end_turn(players[0])
    spectator = visit(short_server)
    spectator.click("#running-games >> text=Watch")
    spectator.wait_for_selector("text=You are a spectator")
    latest = 1
    while True:
        for page in (*players, spectator):
            wait_for_version(page, latest)
        assert table(players[0]) == table(players[1]) == table(spectator)
        if spectator.is_visible(".result"):
            break
        assert set(hand(spectator, 1) + hand(spectator, 2)) <= {HIDDEN}
        assert not spectator.locator(".ready, #turn-buttons button, #concede:visible").count()
        (mover,) = filter(is_to_move, players)
        make_a_move(mover)
        latest += 1

    loser = players[players[0] is mover]
    name = "Ann" if "you" in mover.inner_text("#players li:has-text('Ann')") else "Bob"
    assert mover.inner_text(".result h2") == "You win!"
    assert loser.inner_text(".result h2") == spectator.inner_text(".result h2") == f"{name} wins"
    assert spectator.inner_text("#log li:last-child") == f"{name} wins"
    assert spectator.inner_text(".result p") == f"{name} killed the enemy hero."

    with mover.expect_download() as download:
        mover.click(".result >> text=Download")
    download.value.save_as(tmp_path / "game.json")
    assert "killed the enemy hero" in cli("run", "game.json", "--pack", "short.json").stdout
    mover.click(".result >> text=Watch the replay")
    assert {mover.inner_text(f"#info{seat} h2") for seat in (1, 2)} == {"Ann", "Bob"}
    assert mover.inner_text("#result") == ""
    mover.keyboard.press("End")
    assert mover.inner_text("#result") == mover.inner_text("#status") == f"{name} won."
    mover.click("text=Back to the game")
    mover.wait_for_selector(".result")

    old = mover.url
    mover.click(".result button:text-is('Rematch')")
    loser.click(".result >> text=Accept the rematch")
    for page in players:
        page.wait_for_url(lambda url: url != old)
        page.wait_for_selector("#concede")
    spectator.click(".result >> text=Go to the rematch")
    spectator.wait_for_url(mover.url)


def test_a_newcomer_is_shown_how_to_play_and_finishes_a_game_against_a_bot(short_server, visit):
    page = visit(short_server, viewport={"width": 390, "height": 760})
    page.fill("#name", "W" * 40)
    page.click("text=Play a bot")
    page.click("#guide >> text=Got it")
    while True:
        wait_until(page, f"{IS_SETTLED} && (document.querySelector('#turn.own') || game.shown.result)")
        if page.is_visible(".result"):
            break
        make_a_move(page)
    assert page.inner_text(".result h2") == "You win!" or page.inner_text(".result h2").endswith(" wins")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.click(".result button:text-is('Rematch')")
    page.wait_for_selector("#turn.own")
    assert not page.is_visible("#guide")


def test_the_lobby_keeps_current_and_an_open_game_can_be_joined_there(server, visit):
    host, guest = visit(server), visit(server)
    host.check("#is-listed")
    start(host, "Invite a person", MARKUP)
    read_the_guide(guest)
    assert guest.inner_text("#open-games b") == MARKUP
    guest.click("#open-games >> text=Join")
    guest.fill("#naming input", "Bob")
    guest.keyboard.press("Enter")
    host.wait_for_selector("#concede")
    host.click("#bar >> text=Play")
    assert host.inner_text("#own-games a") == "Resume"
    assert host.input_value("#name") == MARKUP


def test_a_doubled_click_starts_one_game_and_makes_one_move(server, visit):
    page = visit(server)
    read_the_guide(page)
    page.eval_on_selector("[data-mode=local]", "tile => { tile.click(); tile.click(); }")
    page.get_by_label("Your name").last.fill("Ann")
    page.click("#naming >> text=Start")
    page.click("text=Show my cards")
    page.eval_on_selector("#turn-buttons button", "button => { button.click(); button.click(); }")
    page.click("text=Show my cards")
    page.dblclick("text=End turn")
    page.wait_for_selector("text=Show my cards")
    page.reload()
    wait_until(page, IS_SETTLED)
    assert version(page) == 2
    page.goto(server.url)
    page.wait_for_selector("#own-games li")
    assert page.locator("#own-games li").count() == 1


def test_the_link_is_copied_without_the_clipboard_api(server, visit):
    page = visit(server)
    # As on plain http from another machine.
    page.add_init_script("delete Navigator.prototype.clipboard")
    start(page, "Invite a person")
    page.click("text=Copy link")
    page.wait_for_selector("text=The link is copied.")
    link = page.input_value("#invitation")
    page.goto(server.url)
    page.eval_on_selector("#name", "field => field.removeAttribute('maxlength')")
    page.fill("#name", "")
    page.keyboard.press("ControlOrMeta+v")
    assert page.input_value("#name") == link


def test_an_invitation_can_be_cancelled_and_without_it_nobody_joins(server, visit):
    host = visit(server)
    start(host, "Invite a person")
    stranger = visit(server, path_of(host.url))
    stranger.wait_for_selector("text=The free seat needs an invitation.")
    host.click("text=Cancel the game")
    host.wait_for_selector("#starts")
    stranger.wait_for_selector("text=This game is gone")
    assert not stranger.is_visible("#offline")


def test_names_and_chat_stay_text_and_a_player_can_concede(server, visit):
    mover, other = seat_two_people(server, visit, MARKUP)
    mover.fill("#words", f"<b>hello</b> {MARKUP}")
    mover.keyboard.press("Enter")
    assert other.inner_text("#chat span") == f"<b>hello</b> {MARKUP}"
    other.reload()
    assert other.inner_text("#chat span") == f"<b>hello</b> {MARKUP}"
    assert MARKUP in other.inner_text("#players")
    names = [page.inner_text("#players li:has(.hint:text-is('you')) bdi") for page in (mover, other)]
    assert other.text_content("#status") == f"Round 1 · {names[0]} to move"
    mover.click("#concede")
    mover.click("dialog[open] button:text-is('Concede')")
    assert other.inner_text(".result h2") == "You win!"
    mover.click("text=Look at the table")
    assert mover.text_content("#status") == f"{names[1]} wins in round 1"
    assert mover.text_content("#log li:last-child") == f"{names[0]} conceded."
    assert mover.text_content(".info.active h2") == names[1]
    assert not mover.locator(".ready, #turn-buttons button").count()
    assert not other.locator("img").count()


def test_a_name_is_put_into_a_sentence_once(server, visit):
    page = visit(server)
    page.fill("#name", "Player 2")
    page.evaluate("localStorage.setItem('gamebatch.GwentStone rules', 'yes')")
    page.click("[data-mode=bot]")
    page.click("#concede")
    page.click("dialog[open] button:text-is('Concede')")
    assert page.inner_text(".result p") == page.text_content("#log li:last-child") == "Player 2 conceded."


def test_a_chat_line_that_is_refused_or_lost_stays_in_its_field(serve, visit):
    server = serve(chat_burst=1, chat_a_second=0)
    with closing(Cable(server)) as cable:
        page, _ = seat_two_people(cable, visit)
        page.fill("#words", "one")
        cable.is_dead = True
        page.keyboard.press("Enter")
        page.wait_for_selector("#offline")
        cable.is_dead = False
        page.wait_for_selector("#offline", state="hidden")
        assert page.input_value("#words") == "one"

        page.eval_on_selector("#say", "form => { form.requestSubmit(); form.requestSubmit(); }")
        page.wait_for_selector("#chat li")
        assert page.input_value("#words") == ""

        page.fill("#words", "two")
        page.keyboard.press("Enter")
        page.wait_for_selector("text=You are chatting too fast.")
        assert page.input_value("#words") == "two"
        assert page.locator("#chat span").all_inner_texts() == ["one"]


def test_on_one_screen_neither_sees_the_others_hand(server, visit):
    page = visit(server)
    start(page, "Share this screen")
    for turn in range(3):
        page.wait_for_selector("text=Show my cards")
        if turn == 1:
            page.reload()
            page.wait_for_selector("text=Show my cards")
        assert not page.locator(".card:visible, #log li:visible").count()
        page.click("text=Show my cards")
        seat = game_module(page).evaluate("(game) => game.shown.toMove")
        other = {1: 2, 2: 1}[seat]
        assert hand(page, seat)
        assert HIDDEN not in hand(page, seat)
        assert set(hand(page, other)) == {HIDDEN}
        assert page.locator(f"#log li:has(.seat{seat}):has-text('You draw')").count() == len(hand(page, seat))
        assert not page.locator(f"#log li:has(.seat{other}):has-text('draws')").count()
        end_turn(page)


def test_a_game_survives_a_reload_a_second_tab_and_a_killed_server(server, visit):
    mover, other = seat_two_people(server, visit)
    tab = mover.context.new_page()
    tab.goto(mover.url)
    wait_until(tab, IS_SETTLED)
    end_turn(tab)
    for page in (mover, other):
        wait_for_version(page, 1)
    log = other.inner_text("#log")
    other.reload()
    other.wait_for_selector("#turn.own")
    assert other.inner_text("#log") == log

    server.kill()
    for page in (mover, other):
        page.wait_for_selector("#offline")
    other.click("text=End turn")
    other.wait_for_selector("text=You are offline, so that was not sent.")
    server.start()
    other.wait_for_selector("#offline", state="hidden")
    assert other.inner_text("#log") == log
    end_turn(other)
    for page in (mover, tab):
        page.wait_for_selector("#turn.own")
        assert version(page) == 2


def test_a_connection_that_dies_silently_is_noticed_and_replaced(server, visit):
    with closing(Cable(server)) as cable:
        page = visit(cable)
        page.clock.install()
        start(page, "Share this screen")
        page.click("text=Show my cards")
        cable.is_dead = True
        page.click("text=End turn")
        page.clock.run_for(8500)
        assert page.is_visible("#offline")
        cable.is_dead = False
        page.wait_for_selector("#offline", state="hidden")
        assert version(page) == 0
        end_turn(page)


def test_a_quiet_game_stays_online(server, visit):
    page = visit(server)
    page.clock.install()
    with page.expect_websocket() as opened:
        start(page, "Share this screen")
    for _ in range(4):
        with opened.value.expect_event("framereceived"):
            page.clock.run_for(3100)
    assert not opened.value.is_closed()
    assert not page.is_visible("#offline")


def test_moves_that_arrive_together_are_animated_one_after_another(server, visit):
    page = visit(server, reduced_motion="no-preference")
    start(page, "Watch two bots")
    game_module(page).evaluate("""(game) => {
        const { liveBoard } = game;
        const show = liveBoard.show;
        window.steps = [];
        // Longer than the bots' pause, so that moves pile up.
        liveBoard.show = (frame, options) => {
            steps.push({ version: game.shown.version, at: performance.now(), animate: options.animate });
            show(frame, options);
            return steps.length === 1 ? 2500 : 200;
        };
    }""")
    wait_until(page, "steps.length >= 3")
    first, second, third = page.evaluate("steps")[:3]
    assert [second["version"], third["version"]] == [first["version"] + 1, first["version"] + 2]
    assert second["animate"]
    assert second["at"] - first["at"] >= 2490
    assert third["at"] - second["at"] >= 190


def test_the_lobby_says_when_it_is_offline(server, visit):
    page = visit(server)
    page.wait_for_selector("#own-hero svg")
    server.kill()
    page.wait_for_selector("#offline")
    server.start()
    page.wait_for_selector("#offline", state="hidden")


def test_a_link_to_no_game_leads_back_to_the_lobby(server, visit):
    page = visit(server, "/games/nothing")
    assert "There is no such game." in page.inner_text("main")
    page.click("text=Go to the lobby")
    page.wait_for_selector("#starts")
