"""Makes the files in a release's folder. Only its commit may make them, so they never suit later code.

git worktree add ../release e9e179a
PYTHONPATH=../release python tests/stored/make.py
"""

import base64
import contextlib
import gzip
import hashlib
import json
import pickle
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

import make_suites
import observing
from command_lines import calls, calls_since_e9e179a
from observing import INPUTS, PATIENT, play, position

import gamebatch

SOURCES = sorted(Path(gamebatch.__file__).parent.rglob("*.py"), key=Path.as_posix)
SOURCE_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in SOURCES)).hexdigest()[:16]
RELEASE = {"38f3d81890cea25e": "ee13aa4", "68d1d41405f46949": "e9e179a"}.get(SOURCE_DIGEST)
IS_FIRST = RELEASE == "ee13aa4"
VERSION = {} if IS_FIRST else {"formatVersion": 2}
PROBES = str(INPUTS / "probes.pack.json")
END = {"command": "endPlayerTurn"}
FILLER = ["Sentinel", "Stray Spark", "Goliath", "Candle Scholar", "Berserker", "Powder Keg"]


def run(*words):
    source = str(Path(gamebatch.__file__).parent.parent)
    start = f"import sys; sys.path.insert(0, {source!r}); from gamebatch.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", start, *words], capture_output=True, check=False)
    return done.returncode, done.stdout.decode()


def succeed(*words):
    code, output = run(*words)
    assert code == 0, words
    return output


def pickled(value):
    return base64.b64encode(pickle.dumps(value)).decode()


def random_moves(state, rng, count):
    state, moves = state.copy(), []
    while len(moves) < count and not state.is_over:
        move = rng.choice(gamebatch.legal_actions(state))
        state.step(move)
        moves.append(move.to_json())
    return moves


def start(
    table, hand=(), hero="Lord Royce", enemy="King Mudface", packs=("expansion", PROBES), plugins=(), **setup
):
    """Player one is to move. With no table, the game is dealt."""
    game = {"playerOneHero": hero, "playerTwoHero": enemy, "shuffleSeed": 5}
    if table:
        hands = [[*hand, "Warden", "Disciple"], ["Miraj", "The Ripper"]]
        game["setup"] = {"table": table, "hands": hands, "mana": [9, 4], "round": 3, **setup}
    decks = {"decks": [FILLER if packs else ["Sentinel", "Goliath", "Winterfell", "Miraj"]]}
    scenario = {
        **VERSION,
        "playerOneDecks": decks,
        "playerTwoDecks": decks,
        "games": [{"startGame": game, "actions": []}],
    }
    return gamebatch.create_game(scenario, packs=packs, plugins=plugins)


def aimed(command, attacker, attacked):
    return {"command": command, "cardAttacker": attacker, "cardAttacked": attacked}


def situations():
    """Each has a name, a state, and the move that raises a choice, if one is needed."""
    place = {"command": "placeCard", "handIdx": 0}
    crowd = [["Sentinel", "Snow Hare"], ["Rune Smith", "Powder Keg"], ["Miraj"], ["Berserker"]]
    for card in ("Candle Scholar", "Ember Archer", "Night Piper", "Toll Keeper"):
        yield card, start(crowd, [card, "Ember Archer"], packs=["expansion"]), place
    for card in ("Inspector", "Haggler"):
        yield card, start(crowd, [card]), place
    use = {"command": "useEnvironmentCard", "handIdx": 0, "affectedRow": 1}
    yield "nested forEach", start(crowd, ["Matchmaker"]), use
    yield "waiting triggers", start([["Bone Collector"], ["Martyr"] * 3, [], []], ["Landslide"]), use
    hero_ability = {"command": "useHeroAbility", "affectedRow": 2}
    yield "choose a hero", start(crowd, hero="Masked Stranger", packs=["expansion"]), hero_ability
    yield "hero's ability", start(crowd, hero="Early Riser"), hero_ability | {"affectedRow": 1}
    ordered = ["Dawn Priest", "Blood Broker", "Dawn Priest"]
    yield "order of triggers", start([[], [], ["Banner Bearer"], ordered], packs=["expansion"]), END
    yield "end of turn", start([["Watchman", "Storm Coil"], [], [], ["Watchman", "Dawn Priest"]]), END
    state = start([["Stray Spark"], [], [], ["Watchman", "Stray Spark"]])
    state.step(END)
    state.step({"command": "choose", "option": 0})
    yield "end of round", state, END
    yield "opening", start(None, hero="Early Riser", enemy="Early Riser"), None
    attack = aimed("cardUsesAttack", "Berserker", "Duellist")
    yield "attack", start([[], ["Duellist"], [], [{"name": "Berserker", "health": 2}]]), attack
    attack = {"command": "useAttackHero", "cardAttacker": "Berserker"}
    yield "attack on a hero", start([[], [], [], ["Berserker"]], enemy="Early Riser"), attack
    ability = aimed("cardUsesAbility", "Surgeon", "Martyr")
    yield "departed", start([[], ["Miraj", "Martyr", "The Ripper"], [], ["Surgeon"]]), ability
    tithe = {"command": "tithe", "cardAttacker": "Martyr", "size": 1}
    with_poet = [[], [], ["Martyr"], ["Watchman", "Poet"]]
    yield "plug-in move", start(with_poet, plugins=["house_rules"]), tithe
    yield "plug-in trigger", start(with_poet, plugins=["house_rules"]), END
    if not IS_FIRST:
        buffed = {"name": "Twin Blade", "buffs": [{"attack": 2, "until": "turnEnd"}]}
        table = [[{"name": "Pack Wolf", "silenced": True}], ["Bubble Knight"], ["Drum Major", buffed], []]
        zones = {
            "graveyards": [["Sentinel"], ["Ember Bolt"]],
            "secrets": [["Tripwire"], ["Tripwire"]],
            "rowEffects": [[], [], [{"card": "Hailstorm", "times": 2}], []],
        }
        for card in ("Recruiter", "Curio Dealer"):
            yield card, start(table, [card, "Ember Bolt"], packs=["expansion", "arcana"], **zones), place


def pauses(state, seen):
    """The choices that follow from this one by any answers; one for each shape of what is left to do."""
    resolving = state.to_json()["resolving"]
    if not resolving:
        return
    place = ("card", "effect", "position", "at")
    frames = [[frame.get(key) for key in place] for frame in resolving["stack"]]
    names = [[len(name["items"]) for name in frame["names"]] for frame in resolving["stack"]]
    shape = repr((frames, names, len(resolving["departed"])))
    if shape not in seen:
        seen.add(shape)
        yield state
        for answer in gamebatch.legal_actions(state):
            yield from pauses(gamebatch.apply(state, answer).state, seen)


def stored_state(state):
    def going_on(state, first):
        rest = random_moves(gamebatch.apply(state, first).state, Random(1), 8)
        return play(state, [first.to_json(), *rest])

    saved = state.to_json()
    views = [gamebatch.player_view(state, player) for player in (1, 2)]
    samples = [gamebatch.sample_state(view, Random(1), plugins=saved["plugins"]) for view in views]
    legal = gamebatch.legal_actions(state)
    return {
        "saved": saved,
        "pickle": pickled(state),
        "position": position(state),
        "continuations": [going_on(state, first) for first in dict.fromkeys(legal[:1] + legal[-1:])],
        "views": views,
        "samples": [play(sample, random_moves(sample, Random(2), 6)) for sample in samples],
    }


def states():
    found = {}
    for name, state, move in situations():
        if move:
            state.step(move)
        paused = list(pauses(state, set()))
        assert paused, name
        if not IS_FIRST:
            del paused[1:-1]
        found |= {f"{name} {number}": stored_state(each) for number, each in enumerate(paused)}
    for name, packs in (("classic", []), ("expansion", ["expansion"])):
        state = start(None, packs=packs)
        found[f"{name}, dealt"] = stored_state(state)
        for moment, count in (("under way", 30), ("over", 5000)):
            for move in random_moves(state, Random(3), count):
                state.step(move)
            found[f"{name}, {moment}"] = stored_state(state)
        assert state.is_over
    return found


def pickles():
    """What else the API hands out. These pickles name the modules that their classes were in."""
    table = [["Sentinel"], [], ["Miraj"], []]
    state = start(table, ["Candle Scholar", "Firestorm"], packs=["expansion"], plugins=["house_rules"])
    placed = gamebatch.apply(state, {"command": "placeCard", "handIdx": 0})
    moves = {}
    for before in (state, placed.state):
        for move in gamebatch.legal_actions(before):
            moves[move.to_json()["command"]] = {
                "state": before.to_json(),
                "pickle": pickled(move),
                "json": move.to_json(),
            }
    refused = {"command": "useHeroAbility", "affectedRow": 3}
    results = [
        {
            "pickle": pickled(result),
            "ok": result.ok,
            "events": result.events,
            "refusal": result.refusal,
            "position": position(result.state),
        }
        for result in (placed, gamebatch.apply(state, refused))
    ]
    observing.prepare_calls()
    errors = [gamebatch.ScenarioWarning("unknown key")]
    for fail in (
        lambda: state.step(refused),
        lambda: gamebatch.run("broken/input/a.json"),
        lambda: gamebatch.run("unmet.json"),
    ):
        try:
            fail()
        except (ValueError, AssertionError) as error:
            errors.append(error)
    errors = {type(error).__name__: {"pickle": pickled(error), "text": str(error)} for error in errors}
    return {"moves": moves, "results": results, "errors": errors}


def random_game(scenario, game, rng):
    """Random moves to the game's end, among them some that may be refused, and queries."""
    state = gamebatch.create_game(scenario, game)
    actions, earlier = [], [END]
    while not state.is_over and len(actions) < 250:
        move = rng.choice(earlier if rng.random() < 0.1 else gamebatch.legal_actions(state))
        move = move if isinstance(move, dict) else move.to_json()
        state = gamebatch.apply(state, move).state
        if move["command"] != "choose":
            earlier.append(move)
        actions.append(move)
        if gamebatch.player_view(state, 1)["choice"]:
            actions.append({"command": "getChoice"})
        elif rng.random() < 0.15:
            actions.append({"command": rng.choice(["getCardsOnTable", "getFrozenCardsOnTable"])})
    for query in ("getCardsInHand", "getPlayerDeck", "getPlayerHero", "getPlayerMana"):
        actions += [{"command": query, "playerIdx": player} for player in (1, 2)]
    return [*actions, {"command": "getCardsOnTable"}, {"command": "getPlayerOneWins"}]


def games():
    files = {}
    packs = ["expansion"] if IS_FIRST else ["expansion", "arcana"]
    flags = [word for pack in packs for word in ("--pack", pack)]
    for edition in ("lite", "classic"):
        cards = json.loads(succeed("cards", *flags, "--edition", edition, "--json"))
        cards = cards["cards"] if isinstance(cards, dict) else cards
        heroes = [card["name"] for card in cards if card["kind"] == "hero"]
        kinds = (
            ["minion", "specialMinion"] if edition == "lite" else ["minion", "specialMinion", "environment"]
        )
        kinds += ["spell", "secret"]
        deck = [card["name"] for card in cards if card["kind"] in kinds] + ["Stray Spark"] * 3
        for seed in (0, 1, 1687, -7, 2**31, 2**63 - 1):
            rng = Random(f"{edition} {seed}")
            scenario = {**VERSION, "edition": edition, "packs": packs, "games": []}
            scenario |= {
                key: {"decks": [rng.sample(deck, 20)]} for key in ("playerOneDecks", "playerTwoDecks")
            }
            for game in range(2):
                deal = {"playerOneHero": rng.choice(heroes), "playerTwoHero": rng.choice(heroes)}
                deal |= {"shuffleSeed": seed, "startingPlayer": rng.choice([1, 2])}
                scenario["games"].append({"startGame": deal, "actions": []})
                scenario["games"][game]["actions"] = random_game(scenario, game, rng)
            observing.write_files({"game.json": scenario})
            files[f"{edition}, seed {seed}"] = {"scenario": scenario, "output": succeed("run", "game.json")}
    if not IS_FIRST:
        return {"random": files}
    succeed("generate", "--out", "suite", "--edition", "classic", "--pack", "expansion", "--files", "3")
    return {"random": files, "generated": observing.read_files("suite")}


def tournaments():
    """Each is played in full, and then cut back to what a kill in the middle of a line leaves."""
    observing.copy_inputs()
    sparks = [
        [{"name": "Stray Spark", "count": 6}, *FILLER, "Haggler", "Inspector", "Martyr", "Ember Archer"]
    ]
    pool = {"playerOneDecks": {"decks": sparks}, "playerTwoDecks": {"decks": sparks}, "games": []}
    observing.write_files({"pool.json": pool})
    commands = {
        "default decks": "random greedy search --games 2 --rounds 12 --pack expansion --seed 3",
        "own decks": "gambler.py greedy --games 8 --decks pool.json --pack expansion --pack probes.pack.json",
    }
    found = {}
    for name, line in commands.items():
        folder = name.split()[0]
        words = ["tournament", *line.split(), "--out", folder, *PATIENT]
        succeed(*words)
        files = {path: text for path, text in observing.read_files(folder).items() if ".html" not in path}
        lines = files[f"{folder}/results.jsonl"].splitlines(keepends=True)
        done = 3
        late = [path for path in files if "game_" in path and int(re.findall(r"\d+", path)[-1]) > done]
        half = {path: text for path, text in files.items() if path not in late and "leaderboard" not in path}
        half[f"{folder}/results.jsonl"] = "".join(lines[:done]) + lines[done][:30]
        found[name] = {"words": words, "folder": folder, "half": half | {"pool.json": pool}, "whole": files}
    return found


def suites():
    return make_suites.suites(succeed)


def grades():
    return make_suites.grades(succeed)


def documented_names():
    """The public names, with those members of their classes that the release's docs show as code."""
    docs = (Path(gamebatch.__file__).parent.parent / "docs").glob("*.md")
    text = "".join(path.read_text(encoding="utf-8") for path in docs if path.stem != "architecture")
    shown = set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`.*?`", text, re.DOTALL))))
    modules = ("gamebatch", "gamebatch.plugin", "gamebatch.kit", "gamebatch.env")
    names = observing.public_names(modules)
    parts = {name: name.rpartition(".") for name in names}
    return {
        name: names[name] for name, (owner, _, last) in parts.items() if owner in modules or last in shown
    }


def surface():
    commands = re.findall(r"^  ([a-z]+)  ", succeed("--help"), re.MULTILINE)
    recorded = []
    for words, reports in [*calls(), *([] if IS_FIRST else calls_since_e9e179a())]:
        with empty_folder():
            observing.prepare_calls()
            recorded.append({"words": words, **observing.call(run, words, reports)})
    return {
        "names": observing.public_names() if IS_FIRST else documented_names(),
        "flags": {command: observing.flags(run, *command.split()) for command in ["", *commands]},
        "calls": recorded,
        "protocol": observing.protocol_messages(run),
    }


@contextlib.contextmanager
def empty_folder():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        yield


if __name__ == "__main__":
    if RELEASE is None:
        sys.exit(f"{gamebatch.__file__} is not from a release; set PYTHONPATH to a checkout of one")
    sys.path.append(str(INPUTS))
    for part in (states, pickles, games, *([tournaments] if IS_FIRST else [suites, grades]), surface):
        with empty_folder():
            content = gzip.compress(json.dumps(part()).encode(), mtime=0)
        (INPUTS.parent / RELEASE / f"{part.__name__}.json.gz").write_bytes(content)
