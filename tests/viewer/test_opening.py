"""Where `view` keeps a page that was given no path, and how it opens it."""

import os
import sys
from pathlib import Path

import pytest

from gamebatch.tools.viewer.opening import KEPT_PAGES
from tests.support import position, posix_only, write


@pytest.fixture
def opened(monkeypatch, tmp_path):
    """The addresses given to the browser. The home, the temporary folder and PATH are the test's own."""
    addresses = []
    for name in ("home", "temp", "bin"):
        (tmp_path / name).mkdir()
    monkeypatch.setattr("webbrowser.open", lambda address: addresses.append(address) or True)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temp"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.delenv("BROWSER", raising=False)
    return addresses


@pytest.fixture
def folder(tmp_path):
    return tmp_path / ("temp" if sys.platform in ("win32", "darwin") else "home") / "gamebatch-replays"


def test_the_page_is_opened_from_a_visible_folder_and_its_path_is_printed(cli, opened, folder):
    for _ in range(2):
        result = cli("view", write(".my, game.json", position()))
    assert list(folder.iterdir()) == [folder / "my_game.html"]
    assert opened == [(folder / "my_game.html").as_uri()] * 2
    assert result.stderr == f"wrote {folder / 'my_game.html'}\n"


def test_only_the_newest_pages_and_other_peoples_files_are_kept(cli, opened, folder):
    mine = write(folder / "0.html", "mine")
    os.utime(mine, (0, 0))
    for number in range(KEPT_PAGES + 3):
        cli("view", write(f"{number}.json", position()))
        page = folder / opened[-1].rpartition("/")[2]
        os.utime(page, (1000 + number, 1000 + number))
    assert opened[0].endswith("/0-2.html")
    assert mine.read_text() == "mine"
    assert {int(path.stem) for path in folder.iterdir()} == {0, *range(3, KEPT_PAGES + 3)}


def test_a_page_is_still_written_if_the_folder_cannot_be_made(cli, opened, folder, tmp_path):
    write(folder, "a file")
    assert cli("view", write("a.json", position())).exit_code == 0
    assert opened == [next(tmp_path.glob("temp/*/a.html")).as_uri()]


def test_without_a_browser_the_user_is_told(cli, opened, monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda address: False)
    assert "no browser was found" in cli("view", write("a.json", position())).stderr


@posix_only
def test_under_wsl_windows_is_given_a_path_that_it_knows(cli, opened, tmp_path, monkeypatch):
    on_windows = r"\\wsl.localhost\Ubuntu\home\ada\gamebatch-replays\a.html"
    write(tmp_path / "bin/wslpath", f"#!/bin/sh\nprintf '%s\\n' '{on_windows}'").chmod(0o755)
    write(tmp_path / "bin/explorer.exe", '#!/bin/sh\nprintf %s "$1" >explored; exit 1').chmod(0o755)
    result = cli("view", write("a.json", position()))
    assert Path("explored").read_text() == on_windows
    assert result.stderr.endswith(f"{on_windows}\n")
    assert opened == []
    monkeypatch.setenv("BROWSER", "firefox.exe")
    cli("view", "a.json")
    assert opened == ["file://wsl.localhost/Ubuntu/home/ada/gamebatch-replays/a.html"]
