"""The command, the guards and the database."""

import signal
import socket
import sqlite3
from contextlib import closing

import pytest

from gamebatch.tools.server import limits
from gamebatch.tools.server.database import FILE_NAME, open_database
from tests.support import posix_only, write


def test_only_its_own_names_and_pages_are_answered(serve):
    server = serve()
    visitor, port = server.visitor(), server.port

    def status(**headers):
        return visitor.get("/nothing", headers=headers).status

    assert server.announcement == f"Serving at http://127.0.0.1:{port}\n"
    for host in (f"127.0.0.1:{port}", f"LocalHost:{port}", f"[::1]:{port}"):
        assert status(Host=host) == 404
        assert status(Host=host, Origin=f"http://{host}") == 404
    for host in ("other.example", "localhost.example", "other.example@localhost", "192.0.2.1", "[", ""):
        assert status(Host=host) == 403
    for origin in ("http://other.example", "null", f"http://127.0.0.1:{port + 1}"):
        assert status(Origin=origin) == 403
    assert status(**{"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}) == 403
    assert status(**{"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}) == 404


def test_a_visitor_keeps_one_token_that_scripts_cannot_read(serve):
    server = serve()
    one, other = server.visitor(), server.visitor()
    assert "HttpOnly" in one.get("/nothing").headers["Set-Cookie"]
    assert "Set-Cookie" not in one.get("/nothing").headers
    other.get("/nothing")
    assert one.cookies != other.cookies


def test_a_network_gets_a_warning_and_an_owners_link(serve):
    server = serve("--host", "0.0.0.0")
    visitor, link = server.visitor(), server.owner_path
    assert "warning: anyone on the network" in server.log.read_text()
    assert visitor.get("/nothing", headers={"Host": "192.0.2.1"}).status == 404
    assert visitor.get("/nothing", headers={"Host": "other.example"}).status == 403
    assert visitor.get("/owner/" + "0" * 32).status == 403
    assert visitor.get("/owner/%C8%99").status == 403
    assert len(visitor.cookies) == 1
    assert visitor.get(link).status == 303
    assert len(visitor.cookies) == 2


def test_on_this_machine_too_only_the_link_makes_an_owner(serve):
    server = serve()
    assert server.visitor().get("/api/record/tests").status == 403
    assert server.owner().get("/api/record/tests").status == 200


def test_a_proxy_is_named_by_a_flag(serve, cli):
    server = serve("--public-url", "https://Games.example:443/")
    assert server.announcement.startswith("Serving at https://games.example and ")
    for host in ("games.example", f"127.0.0.1:{server.port}"):
        headers = {"Host": host, "Origin": "https://games.example"}
        assert server.visitor().get("/api/lobby", headers=headers).status == 200
        assert server.visitor().get("/api/record/tests", headers=headers).status == 403
    assert "no path" in cli("serve", "--public-url", "https://games.example/cards").stderr


def test_a_commit_waits_for_the_disk(tmp_path):
    with closing(open_database(str(tmp_path))) as database:
        assert database.execute("PRAGMA synchronous").fetchone()[0] == 2


def test_a_flood_is_refused_for_its_sender_alone(serve):
    server = serve()
    flooder = server.visitor()
    assert any(flooder.get("/nothing").status == 429 for _ in range(5000))
    assert server.visitor().get("/nothing").status == 404


def test_an_allowance_refills_at_its_rate(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(limits, "monotonic", lambda: now[0])
    allowance = limits.Allowance(per_second=2, burst=3)
    assert [allowance.take() for _ in range(4)] == [True, True, True, False]
    now[0] = 0.5
    assert [allowance.take() for _ in range(2)] == [True, False]
    now[0] = 100
    assert sum(allowance.take() for _ in range(10)) == 3


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("PRAGMA user_version = 3", "this is version 3, and 2 is the newest known"),
        ("PRAGMA application_id = 7", "not a database of gamebatch"),
    ],
)
def test_a_database_that_is_not_ours_is_left_alone(cli, tmp_path, change, cause):
    open_database("data").close()
    path = tmp_path / "data" / FILE_NAME
    with closing(sqlite3.connect(path)) as database:
        database.execute(change)
    before = path.read_bytes()
    result = cli("serve", "--data", "data", "--no-open")
    assert result.exit_code == 2
    assert cause in result.stderr
    assert path.read_bytes() == before


def test_what_stops_it_from_starting_is_named(cli, serve):
    server = serve()
    write(f"junk/{FILE_NAME}", "not a database, and long enough to have a header" * 10)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        causes = {
            "another server is using it": ["--data", server.data],
            "cannot open the database": ["--data", "junk"],
            "is in use": ["--data", "other", "--port", taken.getsockname()[1]],
            "no such file or folder": ["missing", "--data", "other"],
        }
        for cause, arguments in causes.items():
            result = cli("serve", "--no-open", *arguments)
            assert result.exit_code == 2
            assert cause in result.stderr


def test_without_the_extra_it_says_what_to_install(cli, monkeypatch):
    monkeypatch.setattr("gamebatch.cli.serve.find_spec", lambda name: None)
    result = cli("serve")
    assert result.exit_code == 2
    assert 'pip install ".[web]"' in result.stderr


@posix_only
def test_ctrl_c_stops_it(serve):
    server = serve()
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(30) == 130
