import json
import os
import shutil
import subprocess
import sys

import pytest
from jsonschema import Draft7Validator

from tests.support import ROOT, plain_scenario, read, require, write


def test_the_command_schemas_are_current(cli, tmp_path):
    cli("schema", "--out", "actions")
    written, kept = (
        {path.name: read(path) for path in (root / "actions").glob("*.json")} for root in (tmp_path, ROOT)
    )
    assert written == kept, "run: gamebatch schema --out actions"
    for schema in kept.values():
        Draft7Validator(schema).validate(schema["examples"][0])


def test_the_scenario_schema_judges_files(cli):
    schema = json.loads(cli("schema").stdout)
    Draft7Validator.check_schema(schema)
    assert Draft7Validator(schema).is_valid(plain_scenario("getPlayerTurn"))
    assert not Draft7Validator(schema).is_valid(plain_scenario("placeCard"))


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_works_outside_the_checkout(source, tmp_path):
    def call(*command, cwd=tmp_path, **options):
        return subprocess.run(
            list(map(str, command)), check=True, capture_output=True, cwd=cwd, **options
        ).stdout

    project = tmp_path / "project"
    shutil.copytree(ROOT, project, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests", "dist"))
    if source == "git":
        require(shutil.which("git"), "git is not installed")
        call("git", "init", cwd=project)
        call("git", "add", ".", cwd=project)
        call(
            "git", "-c", "user.name=test", "-c", "user.email=", "commit", "--no-gpg-sign", "-m.", cwd=project
        )
        package = f"git+{project.as_uri()}"
    else:
        call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", cwd=project)
        package = next(project.glob("dist/*.whl"))
    site = tmp_path / "site"
    offline = ("--no-deps", "--no-build-isolation", "--no-index", "--no-compile")
    call(sys.executable, "-m", "pip", "install", *offline, "--target", site, package)
    environment = os.environ | {"PYTHONPATH": str(site)}
    home = call(sys.executable, "-c", "import gamebatch; print(gamebatch.__file__)", env=environment)
    assert home.decode().startswith(str(site))
    scenario = write(tmp_path / "a.json", plain_scenario("getPlayerTurn"))
    output = call(sys.executable, "-m", "gamebatch", "run", scenario, env=environment)
    assert json.loads(output) == [{"command": "getPlayerTurn", "output": 1}]
    assert (site / "gamebatch" / "py.typed").exists()
    for pattern in ("**/page/*", "**/templates/**/*.html", "**/*.sql"):
        assets = {path.relative_to(ROOT) for path in ROOT.glob(f"gamebatch/{pattern}")}
        assert assets
        assert assets == {path.relative_to(site) for path in site.glob(f"gamebatch/{pattern}")}
    assert (site / "gamebatch" / "games" / "boats" / "host.cjs").exists()
    assert (site / "gamebatch" / "tools" / "conformance" / "java" / "GamebatchLauncher.java").exists()
