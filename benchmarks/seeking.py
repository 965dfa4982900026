"""Seeking in the viewer, in a long game and in a short one."""

import random
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import orjson
from playwright.sync_api import sync_playwright

import gamebatch
from benchmarks.measure import GAMEBATCH, Figure
from benchmarks.workload import unplayed_scenario

_MEDIAN_SEEK_MS = """() => {
  const scrub = document.getElementById("scrub");
  const times = Array.from({length: 201}, (_, index) => {
    const started = performance.now();
    scrub.value = 100 + (index * 7919) % (scrub.max - 100);
    scrub.dispatchEvent(new Event("input"));
    document.body.getBoundingClientRect();
    return performance.now() - started;
  });
  return times.sort((a, b) => a - b)[100];
}"""


def _page_of_a_game(folder: Path, steps: int) -> str:
    rng = random.Random(1)
    scenario = unplayed_scenario(rng, 1, "lite", deck_size=20)
    state = gamebatch.create_game(scenario)
    for _ in range(steps):
        moves = (move.to_json() for move in gamebatch.legal_actions(state))
        peaceful = [
            move for move in moves if move["command"] in ("placeCard", "endPlayerTurn", "useHeroAbility")
        ]
        state.step(move := rng.choice(peaceful))
        scenario["games"][0]["actions"].append(move)
    source, page = folder / "long.json", folder / f"{steps}.html"
    source.write_bytes(orjson.dumps(scenario))
    subprocess.run([*GAMEBATCH, "view", source, "-o", page], check=True)
    return page.as_uri()


def seeking(folder: Path) -> Iterator[Figure]:
    program = shutil.which("chromium")
    if program is None:
        print("seeking: skipped, since chromium is not on PATH")
        return
    times = []
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        page = playwright.chromium.launch(executable_path=program, args=quiet).new_page()
        for steps in (5000, 200):
            page.goto(_page_of_a_game(folder, steps))
            times.append(page.evaluate(_MEDIAN_SEEK_MS))
    yield Figure("a seek in 5,000 steps against one in 200", times[0], times[1], "ms", 3.0)
