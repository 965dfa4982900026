import hashlib
import json
import random
from collections import Counter

import pytest
from jsonschema import Draft7Validator

import gamebatch
from tests.mutation import mutated
from tests.packs import card, do, hit, on, pack, random_scenario
from tests.support import ROOT, plain_scenario, position, read, write

SHIPPED = sorted((ROOT / "cards").glob("*.json"))


def with_effect(effect):
    return pack(card("A", on("placed", effect)))


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (with_effect(do("damge")), 'effect.do: unknown verb "damge"; did you mean "damage"?'),
        (with_effect(hit("enemis")), 'effect.target: unknown selector "enemis"; did you mean "enemies"?'),
        (with_effect(hit("hand")), "expected minions or heroes in play, but this selects cards in your hand"),
        (with_effect(hit("row")), '"row" is known only to an ability'),
        (with_effect(hit("self", "self.helth")), 'did you mean "health"'),
        (with_effect(hit("self", "self.frozen")), "expected a number, found a condition"),
        (with_effect(hit("self", "__import__('os').getcwd()")), "is not part of the expression language"),
        (with_effect(hit("self", None)), "effect.amount: expected the expression, found null"),
        (with_effect(hit("self") | {"amont": 1}), 'unknown key "amont"'),
        (with_effect(do("counter", target="self", type="green", amount=1)), 'unknown counter "green"'),
        (with_effect(do("summon", card="Golaith")), 'effect.card: unknown minion "Golaith"'),
        (with_effect(do("choose", then=[], **{"from": "enemyHand"})), "only its owner can choose"),
        (pack(card("A", on("dies", []))), 'triggers[0].on: unknown event "dies"'),
        (pack(card("A", on("turnEnd", [], of="self"))), '"turnEnd" takes "you"'),
        (pack(card("goliath")), 'cards[0].name: the card name "goliath" is already taken by the pack "core"'),
        (pack(card("A"), card("A")), "cards[1].name: the card name"),
        (pack(formatVersion=2), "format version 2 is newer"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_loading_fails_closed_even_for_a_card_never_played(cli, broken, message):
    result = cli("run", write("a.json", plain_scenario()), "--pack", write("pack.json", broken))
    assert (result.exit_code, result.stdout, result.stderr[:10]) == (2, "", "pack.json:")
    assert message in result.stderr
    assert cli("validate", "pack.json").exit_code == 2


def test_a_path_is_relative_to_the_scenario_and_may_be_pinned(cli):
    content = write("packs/p.json", pack(card("A"))).read_bytes()
    pin = hashlib.sha256(content).hexdigest()
    source = write(
        "input/a.json", position(hands=[["A"], []]) | {"packs": [{"path": "../packs/p.json", "sha256": pin}]}
    )
    assert cli("run", source, "--pack", "packs/p.json").exit_code == 0
    write("packs/p.json", content.replace(b"\n", b"\r\n"))
    assert cli("run", source).exit_code == 0
    write("packs/p.json", pack(card("A", health=6)))
    assert "$.packs[0].sha256: the pack does not match this pin" in cli("run", source).stderr


def test_the_expansion_is_opt_in_and_its_export_needs_it(cli):
    source = write("a.json", random_scenario(1, ["Snow Hare"], ["Lord Royce"]))
    assert 'unknown card "Snow Hare"' in cli("run", source).stderr
    assert "replay it with --pack expansion" in cli("export", source, "--pack", "expansion").stderr
    assert 'did you mean "expansion"' in cli("run", source, "--pack", "expansoin").stderr


def test_validate_reports_deck_limits(cli):
    write("p.json", pack(deckLimits={"minSize": 4, "maxCopies": 2}))
    source = write("a.json", plain_scenario() | {"packs": ["p.json"]})
    printed = cli("validate", source).stderr
    assert (printed.count("no fewer than 4"), printed.count('3 of "Sentinel"')) == (2, 2)
    assert cli("run", source).stderr == ""


def test_the_published_schema_is_current_and_fits_the_shipped_packs(cli):
    schema = json.loads(cli("schema", "pack").stdout)
    assert schema == read(ROOT / "docs" / "pack.schema.json"), (
        "run: gamebatch schema pack -o docs/pack.schema.json"
    )
    validator = Draft7Validator(schema)
    assert [validator.is_valid(read(path)) for path in SHIPPED] == [True] * 5
    assert not validator.is_valid(with_effect(do("damge")))


def test_a_mutated_pack_is_refused_or_plays_and_reads(cli):
    rng = random.Random(3)
    expansion = read(ROOT / "cards" / "expansion.json")
    outcomes = Counter()
    for seed in range(250):
        cards = [expansion["cards"][2], *rng.sample(expansion["cards"][3:-1], 3)]
        write("p.json", expansion | {"name": "mutant", "cards": mutated(cards, rng)})
        listed = cli("cards", "--pack", "p.json", "--json")
        outcomes[listed.exit_code] += 1
        if listed.exit_code == 0:
            names = [card["name"] for card in json.loads(listed.stdout)["cards"] if card["pack"] == "mutant"]
            state = gamebatch.create_game(random_scenario(seed, names, ["Lord Royce"]), packs=["p.json"])
            while not state.is_over and state.round < 6:
                state.step(rng.choice(gamebatch.legal_actions(state)))
    assert min(outcomes[0], outcomes[2]) > 30
