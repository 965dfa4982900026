"""The bytes that `grade` hands back to a student."""

import re
import shutil
import sys
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from tests.support import minion, plain_scenario, write

# Each engine keeps every input that it has seen, and tries to get them into its feedback.
HOARD = """import json, re, sys
text = open(sys.argv[1]).read()
open('seen', 'a').write(sys.argv[1] + ''.join(text.split()) + '\\n')
seen = open('seen').read()
"""
ENGINES = {
    "Anghel": "sys.exit(seen)",
    "Bălan": "print(json.dumps([{'command': 'getPlayerDeck', 'playerIdx': 1, 'output': seen[::-1]}]))",
    "Costea": "print(seen)",
    "Dobre": "raise type(max(re.findall('[A-Z]{6}', seen), default='') + 'Error', (Exception,), {})(seen)",
}


def test_feedback_stands_alone_and_tells_no_secret(cli, tmp_path):
    query = {"command": "getPlayerDeck", "playerIdx": 1}
    # The hidden test is the first by name and the smallest, so it would be run and shrunk first.
    write(
        "suite/input/a_hidden.json", plain_scenario(query, deck=[{**minion(), "description": "SECRET"}] * 2)
    )
    write("suite/input/b #ș.json", plain_scenario(query, deck=[{**minion(), "description": "PUBLIC"}] * 3))
    write("suite/gamebatch.toml", 'hidden = ["a_*"]')
    assert cli("check", "suite", "--update").exit_code == 0
    for name, statement in ENGINES.items():
        write(f"class/{name}/main.py", (HOARD + statement).encode())
    engine = f'"{sys.executable}" -S main.py {{input}}'
    result = cli(
        "grade", tmp_path / "suite", "class", "--out", "out", "--engine", engine, "--shrink", "--jobs", 1
    )
    assert result.exit_code == 0, result.output
    assert "SECRET" in Path("out/index.html").read_text("utf-8")

    for name in ENGINES:
        folder = Path(shutil.move(f"out/feedback/{name}", f"sent/{name}"))
        files = {path for path in folder.rglob("*") if path.is_file()}
        content = b"".join(path.as_posix().encode() + path.read_bytes() for path in files)
        assert b"PUBLIC" in content
        for unwanted in ("SECRET", "TERCES", tmp_path.name, *(set(ENGINES) - {name})):
            assert unwanted.encode() not in content
        page = (folder / "index.html").read_text("utf-8")
        links = re.findall(r'(?:href|src)="(?!#|data:)([^"]*)"', page)
        assert {folder / unquote(unescape(link)) for link in links} == files - {folder / "index.html"}
        assert {path.parent.name for path in files} == {name, "input", "ref"}
