import json
import os
import subprocess
from importlib import metadata
from pathlib import Path

import pytest
import yaml

from tests.support import posix_only, write

COMMIT = {"vcs": "git", "commit_id": "0123abc"}


@pytest.fixture
def installed_from(monkeypatch, tmp_path_factory):
    """Sets what pip recorded of gamebatch's origin."""
    folder = tmp_path_factory.mktemp("dist-info")
    monkeypatch.setattr(metadata, "distribution", lambda name: metadata.PathDistribution(folder))
    return lambda origin: (folder / "direct_url.json").write_text(json.dumps(origin))


def workflows():
    return [yaml.safe_load(path.read_bytes()) for path in sorted(Path(".github/workflows").iterdir())]


def steps(workflow):
    return workflow["jobs"]["check"]["steps"]


def test_each_suite_gets_a_workflow_at_the_top_of_the_repository(cli):
    Path(".git").mkdir()
    folders = [".", "sub", "a/b", "a-b", "é #x @SOURCE@"]
    for folder in folders:
        assert "top of a git repository" not in cli("init", folder).stdout
    assert sorted(steps(found)[-1]["working-directory"] for found in workflows()) == sorted(folders)
    assert list(Path().glob("*/**/.github")) == []


def test_the_top_is_found_from_inside_a_linked_worktree(cli, monkeypatch):
    write(".git", "gitdir: elsewhere")
    Path("tests").mkdir()
    monkeypatch.chdir("tests")
    path = os.path.join("..", ".github", "workflows", "gamebatch-tests.yml")
    assert f"wrote {path}" in cli("init").stdout
    assert f"kept {path}" in cli("init").stdout


def test_a_folders_name_is_no_expression(cli):
    Path(".git").mkdir()
    cli("init", "${{ github.token }}")
    assert steps(workflows()[0])[-1]["working-directory"] == "${{ '${{' }} github.token }}"


def test_outside_a_repository_it_says_where_github_looks(cli):
    assert "only if mine becomes the top of a git repository" in cli("init", "mine").stdout
    assert Path("mine/.github/workflows/gamebatch.yml").exists()


def test_the_source_is_in_the_file_so_that_forks_have_it(cli, installed_from):
    installed_from({"url": "https://example.org/g.git", "vcs_info": COMMIT, "subdirectory": "py"})
    assert "GAMEBATCH_SOURCE" not in cli("init").stdout
    (workflow,) = workflows()
    assert workflow["env"] == {"GAMEBATCH_SOURCE": "git+https://example.org/g.git@0123abc#subdirectory=py"}
    assert "vars." not in str(workflow)


@pytest.mark.parametrize(
    "origin",
    [
        None,
        {"url": "file:///home/private/gamebatch", "dir_info": {}},
        {"url": "file:///home/private/gamebatch", "vcs_info": COMMIT},
        {"url": "https://me:private@example.org/g.git", "vcs_info": COMMIT},
        {"url": "https://example.org/g.git?token=private", "vcs_info": COMMIT},
        {"url": "ssh://git@example.org/private.git", "vcs_info": COMMIT},
        {"url": "https://example.org/private/g.whl", "archive_info": {}},
    ],
)
def test_a_source_that_ci_cannot_use_is_asked_for_and_never_written(cli, installed_from, origin):
    if origin:
        installed_from(origin)
    assert "set GAMEBATCH_SOURCE in" in cli("init").stdout
    assert workflows()[0]["env"] == {"GAMEBATCH_SOURCE": ""}
    assert "private" not in Path(".github/workflows/gamebatch.yml").read_text()


@posix_only
@pytest.mark.parametrize(
    ("source", "code", "printed"),
    [("", 1, "::error::Set GAMEBATCH_SOURCE"), ("my wheel.whl", 0, "install|my wheel.whl|")],
)
def test_the_install_step_installs_or_says_what_to_do(cli, source, code, printed):
    cli("init")
    script = "pip() { printf '%s|' \"$@\"; }\n" + steps(workflows()[0])[2]["run"]
    environment = os.environ | {"GAMEBATCH_SOURCE": source}
    done = subprocess.run(["sh", "-ec", script], env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == code
    assert done.stdout.startswith(printed)
