"""A paused game is stored by its place in the written cards, whatever they compile to."""

import copy
import json
import random

import pytest

import gamebatch
from gamebatch import GameState, ScenarioError, apply, legal_actions, player_view, sample_state
from gamebatch.documents.document import decode, from_value
from gamebatch.games.gwentstone.bots.deals import default_pool, pool_from_json
from gamebatch.games.gwentstone.cards.packs import Pack
from gamebatch.games.gwentstone.effects import compiler, control
from gamebatch.games.gwentstone.engine import phases
from gamebatch.games.gwentstone.engine.programs import Program, RuleStep
from gamebatch.games.gwentstone.saves import reading, writing
from gamebatch.kit import Options
from tests.mutation import mutated
from tests.packs import END, Table, card, choose, do, hit, on, pack, place
from tests.stored.observing import INPUTS, load
from tests.support import ROOT, position, read, write

# Night Piper has played Toll Keeper, which asks player 2 for a card.
PIPER_1 = read(ROOT / "tests" / "stored" / "state-1.json")
GAIN = do("mana", amount=1)
ASK = do("may", then=GAIN)

pytestmark = pytest.mark.usefixtures("cli")


def for_each(group, name, effect):
    return do("forEach", then=effect, **{"in": group, "as": name})


def frames(state):
    return state.to_json()["resolving"]["stack"]


def paused(effect, *others, **setup):
    game = Table(card("A", on("placed", effect)), *others, hands=[["A"], []], **setup)
    game.play(place("A"))
    return game


def piper_in_every_form():
    """Ways to open the stored game: both versions of a save, and of a view."""
    state = GameState.from_json(PIPER_1)
    saved, view = state.to_json(), player_view(state, 2)
    old_view = view | {"resolving": PIPER_1["resolving"]}
    return [
        lambda: GameState.from_json(PIPER_1),
        lambda: GameState.from_json(saved),
        lambda: sample_state(old_view, random.Random(0)),
        lambda: sample_state(view, random.Random(0)),
    ]


def edit_expansion(monkeypatch, name, edit):
    expansion = read(ROOT / "cards" / "expansion.json")
    edit(next(record for record in expansion["cards"] if record["name"] == name))
    edited = Pack(from_value("expansion", expansion), shipped=True)
    monkeypatch.setattr(reading, "shipped_pack", lambda name: edited)


def test_a_frame_names_its_card_and_a_path_in_the_written_effect():
    state = GameState.from_json(PIPER_1)
    places = [(frame["card"], frame["effect"], frame["at"]) for frame in frames(state)]
    assert places == [("Night Piper", "triggers/0", "effect/0/then"), ("Toll Keeper", "triggers/0", "effect")]
    assert state.to_json()["formatVersion"] == 2
    assert player_view(state, 1)["formatVersion"] == 1


def test_a_phase_is_named_and_a_trigger_that_has_not_begun_has_no_place():
    game = Table(card("A", on("turnEnd", ASK)), table=[[], [], [], ["A", "A"]])
    game.play(END)
    assert [(frame["effect"], frame["at"], frame["waiting"]) for frame in frames(game.state)] == [
        ("endTurn", "endTurn", False),
        ("triggers/0", None, True),
        ("triggers/0", "effect", False),
    ]


def test_loops_keep_the_units_still_to_come_and_add_no_names():
    effect = [for_each("heroes", "done", GAIN), for_each("heroes", "one", for_each("heroes", "two", ASK))]
    game = paused(effect)
    # The heroes came into play as units 0 and 1.
    assert frames(game.state)[0]["loops"] == [[{"unit": 1}], [{"unit": 1}]]
    game.play(choose("no"), choose("no"))
    (frame,) = frames(game.state)
    assert frame["loops"] == [[], [{"unit": 1}]]
    assert [bound["name"] for bound in frame["names"]] == ["done", "one", "source", "subject", "two"]


def test_the_saved_steps_are_those_of_rule_9_8():
    branch = do("if", condition=True, then=GAIN, **{"else": GAIN})
    game = paused([branch, for_each("heroes", "hero", GAIN), ASK])
    trigger, question = 1, 1
    test_verb_and_jump = 3
    loop = 1 + 2 * 3 + 1  # The selection; a test, a verb and a jump for each hero; the last test.
    assert game.state.to_json()["resolving"]["steps"] == trigger + test_verb_and_jump + loop + question


def first_trigger(record):
    return record["triggers"][0]


CHANGES = {
    "steps at the start": lambda record: first_trigger(record).update(
        effect=[GAIN] * 3 + first_trigger(record)["effect"]
    ),
    "a step at the end": lambda record: first_trigger(record)["effect"].append(GAIN),
    "a verb": lambda record: first_trigger(record)["effect"][1]["then"].update(do="discard"),
    "a condition": lambda record: first_trigger(record)["effect"][1]["from"].update(where="it.tank"),
    "the event": lambda record: first_trigger(record).update(on="died"),
    "a trigger before it": lambda record: record["triggers"].insert(0, on("died", GAIN)),
    "no trigger": lambda record: record.pop("triggers"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_card_is_refused_by_name(monkeypatch, change):
    forms = piper_in_every_form()
    edit_expansion(monkeypatch, "Night Piper", CHANGES[change])
    for open_game in forms:
        with pytest.raises(ScenarioError, match=r'stack\[0\].*"Night Piper" has changed'):
            open_game()


def test_key_order_white_space_comments_and_other_parts_of_a_card_are_no_change(monkeypatch):
    def tidy(record):
        trigger = first_trigger(record)
        trigger["comment"] = "Twice."
        trigger["effect"] = [dict(reversed(part.items())) for part in trigger["effect"]]
        trigger["effect"][0] |= {"comment": "The first.", "else": None}
        trigger["effect"][1]["from"]["where"] = " it . minion  # Not an environment."
        record["triggers"].append(on("frozen", GAIN))
        record["description"] = "New words."

    forms = piper_in_every_form()
    before = [open_game().to_json() for open_game in forms]
    edit_expansion(monkeypatch, "Night Piper", tidy)
    assert [open_game().to_json() for open_game in forms] == before


def test_a_card_that_is_not_under_way_may_change(monkeypatch):
    edit_expansion(monkeypatch, "Ember Archer", lambda record: first_trigger(record).update(effect=GAIN))
    assert GameState.from_json(PIPER_1).current_player == 2


def test_white_space_inside_quoted_text_is_a_change():
    saved = paused(do("if", condition="self.name != 'B C'", then=ASK)).state.to_json()
    with pytest.raises(ScenarioError, match='"A" has changed'):
        GameState.from_json(json.loads(json.dumps(saved).replace("'B C'", "'B  C'")))


def test_editing_a_pack_file_does_not_reach_a_saved_game():
    saved = paused(ASK, mana=[0, 0]).state.to_json()
    write("pack.json", pack(card("A", on("placed", [hit("self"), ASK]))))
    assert apply(GameState.from_json(saved), choose("yes")).state.to_json()["players"][0]["mana"] == 1


def idle(state, frame):
    pass


def compile_otherwise(monkeypatch):
    """From now on, opened games have idle steps around every verb, control word and step of a phase."""
    compile_effect = compiler.compile_effect

    def padded(source, path, scope):
        steps = compile_effect(source, path, scope)
        return [idle, *steps, idle, idle] if type(source) is dict else steps

    monkeypatch.setattr(compiler, "compile_effect", padded)
    monkeypatch.setattr(control, "compile_effect", padded)
    for word in compiler.WORDS.values():
        monkeypatch.setattr(word, "compile", lambda *given, original=word.compile: [idle, *original(*given)])
    for name, phase in phases.PHASES.items():
        steps = []
        for index, step in enumerate(phase.steps, 1):
            steps += [idle, RuleStep(step, phase.places[index], is_free=not phase.counted[index - 1])]
        monkeypatch.setitem(phases.PHASES, name, Program("", name, phase.rule, steps, phase.names))
    expansion = Pack(from_value("expansion", read(ROOT / "cards" / "expansion.json")), shipped=True)
    monkeypatch.setattr(reading, "shipped_pack", lambda name: expansion)
    monkeypatch.setattr(reading, "pack_from_bytes", lambda name, content: Pack(decode(name, content)))


def story(state):
    """Everything that can be seen or stored over some random moves."""
    rng, seen = random.Random(0), []
    while len(seen) < 10 and not state.is_over:
        result = apply(state, rng.choice(legal_actions(state)))
        seen.append((state.to_json(), player_view(state, 1), result.events))
        state = result.state
    return seen


def test_saves_and_views_of_both_versions_outlive_a_change_in_how_effects_compile(monkeypatch):
    monkeypatch.syspath_prepend(INPUTS)
    saves, views = [PIPER_1], []
    for stored in load("states").values():
        if stored["saved"]["resolving"]:
            state = GameState.from_json(stored["saved"], plugins=stored["saved"]["plugins"])
            saves += [stored["saved"], state.to_json()]
            views += [stored["views"][0], player_view(state, 2)]

    def opened():
        return [GameState.from_json(saved, plugins=saved["plugins"]) for saved in saves] + [
            sample_state(view, random.Random(1), plugins=view["plugins"]) for view in views
        ]

    def positions(states):
        return [[frame.position for frame in state._state.stack] for state in states]

    before = opened()
    stories = list(map(story, before))
    compile_otherwise(monkeypatch)
    after = opened()
    moved = [old != new for old, new in zip(positions(before), positions(after), strict=True)]
    assert moved.count(True) > 0.9 * len(moved)
    assert list(map(story, after)) == stories


@pytest.mark.parametrize(("steps_left", "is_draw"), [(2, False), (1, True)])
def test_steps_that_the_compiler_adds_do_not_count_towards_rule_9_8(monkeypatch, steps_left, is_draw):
    saved = paused(do("may", then=[GAIN, GAIN])).state.to_json()
    saved["resolving"]["steps"] = 10_000 - steps_left
    compile_otherwise(monkeypatch)
    assert apply(GameState.from_json(saved), choose("yes")).state.is_over == is_draw


def write_plugin(*methods):
    lines = [
        "from gamebatch import plugin",
        '@plugin.card("Clerk")',
        "class Clerk(plugin.Minion):",
        "    mana = 0",
    ]
    lines += [f"    def {name}(self, game): game.mana({amount})" for name, amount in methods]
    write("clerk.py", "\n".join(lines))


@pytest.fixture
def waiting_clerk():
    """Saves of both versions, in which Clerk's `on_turn_end` waits for another card's choice."""
    write_plugin(("on_turn_end", 5))
    write("pack.json", pack(card("A", on("turnEnd", ASK))))
    scenario = position(table=[[], [], [], ["A", "Clerk"]], mana=[0, 0])
    state = gamebatch.create_game(scenario, packs=["pack.json"], plugins=["clerk.py"])
    state.step(END)
    new = state.to_json()
    old = copy.deepcopy(new) | {"formatVersion": 1}
    del old["resolving"]["formatVersion"]
    old_places = [("endTurn", 1, 0), ("0", 0, 2), ("0", 1, 0)]
    for frame, old_place in zip(old["resolving"]["stack"], old_places, strict=True):
        for key in ("hash", "at", "waiting", "loops"):
            del frame[key]
        frame["effect"], frame["position"], frame["batch"] = old_place
    return old, new


def mana_after_resuming(saved):
    state = GameState.from_json(saved, plugins=["clerk.py"])
    state.step(choose("no"))
    return state.to_json()["players"][0]["mana"]


def test_a_waiting_plug_in_trigger_is_found_by_its_method(waiting_clerk):
    old, new = waiting_clerk
    assert mana_after_resuming(old) == 5
    write_plugin(("on_died", 100), ("on_turn_end", 5))
    assert mana_after_resuming(new) == 5
    with pytest.raises(ScenarioError, match='"Clerk" has changed'):
        mana_after_resuming(old)


def test_a_waiting_plug_in_trigger_whose_method_is_gone_is_refused_by_name(waiting_clerk):
    write_plugin(("on_turn_start", 5))
    for saved in waiting_clerk:
        with pytest.raises(ScenarioError, match='"Clerk" has changed'):
            mana_after_resuming(saved)


@pytest.mark.parametrize(
    "damage", [{"at": "effect/2"}, {"at": "effect/0"}, {"loops": [[]]}, {"waiting": True}], ids=str
)
def test_a_place_at_which_no_effect_can_be_is_refused(damage):
    saved = GameState.from_json(PIPER_1).to_json()
    saved["resolving"]["stack"][0] |= damage
    with pytest.raises(ScenarioError, match='"Night Piper" cannot be at this point'):
        GameState.from_json(saved)


def test_a_damaged_version_1_save_is_refused_or_plays_on():
    rng, refused = random.Random(2), 0
    for _ in range(400):
        try:
            state = GameState.from_json(PIPER_1 | {"resolving": mutated(PIPER_1["resolving"], rng)})
        except ScenarioError:
            refused += 1
        else:
            assert all(apply(state, move).ok for move in legal_actions(state))
    assert 200 < refused < 400


def test_each_format_refuses_only_what_is_newer_than_itself():
    state = GameState.from_json(PIPER_1)
    view, pool = player_view(state, 1), default_pool(Options()).to_json()
    newer = [
        (3, lambda: GameState.from_json(state.to_json() | {"formatVersion": 3})),
        (2, lambda: sample_state(view | {"formatVersion": 2}, random.Random(0))),
        (3, lambda: sample_state(view | {"resolving": {"formatVersion": 3}}, random.Random(0))),
        (2, lambda: pool_from_json(pool | {"rules": pool["rules"] | {"formatVersion": 2}})),
    ]
    for version, open_it in newer:
        with pytest.raises(ScenarioError, match=f"format version {version} is newer"):
            open_it()


def test_raising_the_version_of_saves_changes_no_view_and_no_pool(monkeypatch):
    monkeypatch.setattr(writing, "SAVE_VERSION", 99)
    state = GameState.from_json(PIPER_1)
    assert state.to_json()["formatVersion"] == 99
    assert player_view(state, 1)["formatVersion"] == 1
    assert default_pool(Options()).to_json()["rules"]["formatVersion"] == 1
