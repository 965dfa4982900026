"""Makes e9e179a/tournaments.json.gz. Only that commit may make it, so it never changes to suit later code.

git worktree add ../release e9e179a
python tests/stored/make_tournaments.py ../release
"""

import contextlib
import gzip
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

STORED = Path(__file__).resolve().parent / "e9e179a" / "tournaments.json.gz"
PATIENT = ["--move-time", "60000", "--start-time", "120", "--jobs", "1"]
SPARKS = [[{"name": "Stray Spark", "count": 6}, "Sentinel", "Goliath", "Candle Scholar", "Powder Keg"]]
INPUTS = {
    "pool.json": json.dumps({"playerOneDecks": {"decks": SPARKS}, "games": []}),
    "gambler.py": "import random\ndef choose(view, moves):\n    return random.choice(moves)\n",
    "clumsy.py": "def choose(view, moves):\n    return None if view['round'] > 1 else moves[0]\n",
    "quitter.py": """import os
def choose(view, moves):
    if view["ownShip"]["score"] > 0:
        os._exit(3)
    target = min(view["targets"], key=lambda target: target["range"])
    bearing = target["bearingSector"]
    return {"speed": 4, "rudder": 2 if bearing < 6 else -2, "fireSector": bearing}
""",
}
# Each with the number of games after which it is cut short. The first has the default seed.
TOURNAMENTS = {
    "finished": ("gambler.py greedy clumsy.py --games 2 --rounds 8 --pack expansion", 6),
    "interrupted": ("gambler.py random --games 8 --rounds 8 --decks pool.json --pack expansion --seed 7", 3),
    "boats": ("quitter.py idle still=idle --rules boats --players 3 --games 3", 2),
}


def tournament(release, folder, line, done):
    """It is played in full, and then cut back to what a kill in the middle of a line leaves."""
    words = ["tournament", *line.split(), "--out", folder, *PATIENT]
    environment = os.environ | {"PYTHONPATH": str(release)}
    subprocess.run([sys.executable, "-m", "gamebatch", *words], env=environment, check=True)
    # The pages are large, and a later run makes them again.
    paths = sorted(path for path in Path(folder).rglob("*") if path.is_file() and path.suffix != ".html")
    whole = {path.as_posix(): path.read_bytes().decode() for path in paths}
    lines = whole[f"{folder}/results.jsonl"].splitlines(keepends=True)
    if done == len(lines):
        return {"words": words, "left": whole | INPUTS, "whole": whole}
    unwritten = ["leaderboard", *(f"game_{number:06}" for number in range(done + 1, len(lines)))]
    left = {path: text for path, text in whole.items() if not any(name in path for name in unwritten)}
    left[f"{folder}/results.jsonl"] = "".join(lines[:done]) + lines[done][:30]
    return {"words": words, "left": left | INPUTS, "whole": whole}


if __name__ == "__main__":
    release = Path(sys.argv[1]).resolve()
    commit = subprocess.check_output(["git", "-C", release, "describe", "--always", "--dirty"], text=True)
    if commit.strip() != "e9e179a":
        sys.exit(f"{release} is not a clean checkout of commit e9e179a")
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name, text in INPUTS.items():
            Path(name).write_text(text)
        stored = {name: tournament(release, name, *plan) for name, plan in TOURNAMENTS.items()}
    STORED.parent.mkdir(exist_ok=True)
    STORED.write_bytes(gzip.compress(json.dumps(stored).encode(), mtime=0))
