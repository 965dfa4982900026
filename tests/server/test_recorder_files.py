"""The recorder and the suite's files."""

import json
import os
from difflib import SequenceMatcher
from pathlib import Path

import pytest

from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.layout import scenario_text
from gamebatch.games.gwentstone.game import GAME
from gamebatch.kit import Options
from gamebatch.replay.settings import Settings
from gamebatch.tools.server.messages import RefusedError
from gamebatch.tools.server.recorder.drafts import Desk, Draft
from gamebatch.tools.server.recorder.suite_files import SuiteFiles, write_together
from tests.server.recording import Tab
from tests.support import invoke, position, read, write

TURN = {"command": "getPlayerTurn"}
PACK = {"formatVersion": 1, "name": "tough", "settings": {"heroHealth": 40}}


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.json"))


def passes(folder):
    result = invoke("check", folder)
    assert result.exit_code == 0, result.output
    return True


def test_save_follows_the_suites_settings(serve, tmp_path):
    suite = tmp_path / "suite"
    settings = 'edition = "lite"\npacks = ["tough.json"]\ninput = "in_{name}.json"\nref = "{name}_ok.json"\n'
    write(suite / "gamebatch.toml", settings)
    write(suite / "tough.json", PACK)
    tab = Tab(serve("suite").owner()).show().edit("expect", "hero:1")
    assert tab.kit["palette"]["edition"] == "lite"
    assert tab.game["actions"][0]["expect"] == {"output": {"health": 40}}
    assert tab.save("heroes/a").json["saved"] == ["input/heroes/in_a.json", "ref/heroes/a_ok.json"]
    assert not {"edition", "packs"} & read(suite / "input/heroes/in_a.json").keys()
    assert passes(suite)


def test_the_servers_flags_are_written_so_that_a_plain_check_passes(serve, tmp_path):
    write(tmp_path / "packs/tough.json", PACK)
    write(tmp_path / "suite/gamebatch.toml", 'packs = ["arcana"]\n')
    write(tmp_path / "suite/input/old.json", position(TURN, table=[[], [], ["Twin Blade"], []]))
    server = serve("suite", "--pack", "packs/tough.json", "--edition", "lite")
    new = Tab(server.owner()).show().edit("expect", "hero:2")
    assert new.save("deep/new").status == 200
    saved = read(tmp_path / "suite/input/deep/new.json")
    assert saved["packs"] == ["arcana", "../../../packs/tough.json"]
    assert saved["edition"] == "lite"

    old = Tab(server.owner()).open("input/old.json")
    assert "--pack" in old.view["note"]
    assert "saved" in old.edit("expect", "hero:2").save("old", ["input/old.json"]).json
    assert passes(tmp_path / "suite")


def test_a_pack_file_works_in_a_folder_that_is_no_suite_yet(serve, tmp_path):
    write(tmp_path / "tough.json", PACK)
    assert (
        "saved" in Tab(serve("--pack", "tough.json").owner()).show().edit("expect", "hero:1").save("a").json
    )
    assert read(tmp_path / "ref/ref_a.json")[0]["output"]["health"] == 40
    assert passes(tmp_path)


def test_a_test_saved_into_another_suite_keeps_its_rules(serve, tmp_path):
    write(tmp_path / "all/one/gamebatch.toml", 'edition = "lite"\npacks = ["tough.json"]\n')
    write(tmp_path / "all/one/tough.json", PACK)
    write(tmp_path / "all/one/input/a.json", position(TURN))
    write(tmp_path / "all/two/gamebatch.toml", 'packs = ["arcana"]\n')
    (tmp_path / "all/two/input").mkdir()
    tab = Tab(serve("all").owner()).open("one/input/a.json").edit("expect", "hero:1")
    assert tab.view["steps"][1]["expect"] == '{"output": {"health": 40}}'
    assert tab.save("two/b").json["saved"] == ["two/input/b.json", "two/ref/ref_b.json"]
    assert read(tmp_path / "all/two/input/b.json")["packs"] == ["../../one/tough.json"]
    assert passes(tmp_path / "all/two")


@pytest.mark.parametrize(
    ("given", "root", "file"),
    [
        (None, ".", None),
        ("suite", "suite", None),
        ("suite/input", "suite", None),
        ("suite/input/deep/a.json", "suite", "input/deep/a.json"),
        ("loose/b.json", "loose", "b.json"),
    ],
)
def test_which_folder_is_the_suite(tmp_path, given, root, file):
    write(tmp_path / "suite/input/deep/a.json", position())
    write(tmp_path / "loose/b.json", position())
    files = SuiteFiles(given)
    assert Path(files.root).samefile(root)
    assert files.given_file == file
    assert list(files.names()) == {".": [], "suite": ["input/deep/a.json"], "loose": ["b.json"]}[root]


def test_a_loose_file_is_saved_into_a_suite_beside_it(serve, tmp_path):
    write(tmp_path / "work/tough.json", PACK)
    path = write(tmp_path / "work/a.json", position(TURN) | {"packs": [{"path": "tough.json"}]})
    before = path.read_bytes()
    tab = Tab(serve("work/a.json").owner()).open("a.json")
    assert tab.save(tab.view["name"]).json["saved"] == ["input/a.json", "ref/ref_a.json"]
    assert path.read_bytes() == before
    assert passes(tmp_path / "work")


def test_continuing_a_scenario_loses_nothing(serve, tmp_path):
    start = {"playerOneHero": "Lord Royce", "playerTwoHero": "King Mudface", "shuffleSeed": -(2**63)}
    decks = {"nrDecks": 1, "decks": [[{"name": "berserker", "count": 3, "mana": 1, "comment": "ș"}]]}
    first = {"startGame": start, "actions": [TURN | {"expect": {"output": "1"}}, TURN], "comment": [1, 2.5]}
    second = {"startGame": start, "startingPlayer": 2, "actions": [TURN | {"note": "unknown"}]}
    scenario = {"comment": "top", "playerOneDecks": decks, "playerTwoDecks": decks, "games": [first, second]}
    write(tmp_path / "input/a.json", json.dumps(scenario).encode("utf-16"))
    write(tmp_path / "ref/a.json", [])
    tab = Tab(serve().owner()).open("input/a.json")
    assert 'unknown key "note"' in tab.view["warnings"][0]
    assert (
        "dealt from decks"
        in tab.ask(edit={"kind": "arrange", "value": {"do": "add", "subject": "Miraj"}}).json["error"]
    )
    tab.show(step=1).move("placeCard", "hand:1:0")

    both = ["input/a.json", "ref/a.json"]
    assert tab.save("a").json["existing"] == both
    assert tab.save("a", both[:1]).json["existing"] == both
    assert read(tmp_path / "ref/a.json") == []
    assert tab.save("a", both).json["saved"] == both
    first["actions"].insert(1, {"command": "placeCard", "card": "Berserker"})
    assert read(tmp_path / "input/a.json") == scenario
    assert passes(tmp_path)


def test_the_layout_keeps_the_value_of_every_shipped_scenario():
    paths = list((Path(__file__).parents[2] / "input").rglob("*.json"))
    assert paths
    for path in paths:
        assert json.loads(scenario_text(read(path))) == read(path)


def test_a_scenario_that_wants_no_reference_gets_none(serve, tmp_path):
    write(tmp_path / "input/a.json", position(TURN | {"expect": {"output": 1}}) | {"reference": False})
    assert Tab(serve().owner()).open("input/a.json").save("b").json["saved"] == ["input/b.json"]


def test_a_file_that_cannot_be_recorded_says_why(serve, tmp_path):
    write(tmp_path / "input/broken.json", '{"edition": "lite",\n"games": [\n{"actions": 3}]}')
    write(tmp_path / "input/boats.json", {"rules": "boats", "games": []})
    visitor = serve().owner()
    assert "broken.json:3:" in visitor.post("/api/record/open", {"file": "input/broken.json"}).json["error"]
    assert "Only GwentStone" in visitor.post("/api/record/open", {"file": "input/boats.json"}).json["error"]


def test_nothing_outside_the_suite_is_opened_or_written(serve, tmp_path):
    suite = tmp_path / "suite"
    write(tmp_path / "outside.json", position())
    write(suite / "input/ref_x.json", position())
    write(suite / "ref/ref_x.json", [])
    tab = Tab(serve("suite").owner()).show()
    names = [
        "../../outside",
        str(tmp_path / "b"),
        "a/../../b",
        "a\\b",
        ".hidden",
        "",
        "a//b",
        "C:a",
        "NUL",
        "a\0",
    ]
    # The reference of "x" is taken by "ref_x".
    for name in (*names, "x"):
        assert tab.save(name, ["ref/ref_x.json"]).status == 400, name
    assert tab.visitor.post("/api/record/open", {"file": "../outside.json"}).status == 404
    assert tab.ask(file="../outside.json").status == 400
    assert files_in(tmp_path) == ["outside.json", "suite/input/ref_x.json", "suite/ref/ref_x.json"]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_link_out_of_the_suite_is_not_written_through(serve, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "suite").mkdir()
    (tmp_path / "suite/ref").symlink_to(tmp_path / "elsewhere")
    assert "out of the suite" in Tab(serve("suite").owner()).show().save("a").json["error"]
    assert files_in(tmp_path) == []


def test_an_input_is_put_back_if_its_reference_cannot_be_written(tmp_path):
    old, new = write(tmp_path / "old.json", "old"), tmp_path / "new.json"
    write(tmp_path / "ref", "a file, where a folder should be")
    with pytest.raises(ScenarioError):
        write_together({str(path): b"changed" for path in (old, new, tmp_path / "ref/a.json")})
    assert old.read_text() == "old"
    assert not new.exists()


def test_on_a_network_only_the_owner_touches_files(serve, tmp_path):
    write(tmp_path / "input/private.json", position(TURN))
    write(tmp_path / "gamebatch.toml", 'packs = ["tough.json"]\n')
    write(tmp_path / "tough.json", PACK)
    server = serve("input/private.json", "--host", "0.0.0.0")
    guest = Tab(server.visitor()).show(file="input/private.json").edit("expect", "hero:1")
    assert guest.game["actions"][0]["expect"] == {"output": {"health": 30}}
    assert guest.save("a").status == 403
    assert guest.visitor.get("/api/record/tests").status == 403
    assert guest.visitor.post("/api/record/open", {"file": "input/private.json"}).status == 403
    page = guest.visitor.get("/record").content.decode()
    assert "private.json" not in page
    assert tmp_path.name not in page

    def with_packs(*packs):
        return guest.ask(text=json.dumps(position() | {"packs": packs}))

    assert with_packs("arcana").status == 200
    for pack in (
        "tough.json",
        "missing.json",
        {"path": "tough.json"},
        {"name": "arcana", "sha256": "0" * 64},
    ):
        assert with_packs("arcana", pack).status == 403

    owner = server.visitor()
    owner.get(server.owner_path)
    assert owner.get("/api/record/tests").json == ["input/private.json"]
    assert "saved" in Tab(owner).open("input/private.json").save("a").json


def test_a_guest_cannot_keep_the_server_busy(serve):
    guest = Tab(serve("--host", "0.0.0.0").visitor())
    crowd = position(hands=[[{"name": "Warden", "count": "1000"}] * 500, []])
    for scenario in (crowd, position(*[TURN] * 1001), position() | {"comment": "a" * 100_000}):
        assert guest.ask(text=json.dumps(scenario)).status == 413


def test_playing_stops_at_the_deadline():
    desk = Desk("a.json", Options(), Settings(), GAME, None, deadline=-1)
    with pytest.raises(RefusedError, match="too long"):
        Draft(json.dumps(position(TURN)), desk)


def test_a_file_that_changed_meanwhile_is_not_replaced(serve, cli):
    path = write("input/a.json", position({"command": "getPlayerTurn"}))
    tab = Tab(serve().owner()).open("input/a.json").edit("expect", "hero:1")
    theirs = write(path, position({"command": "getCardsOnTable"})).read_bytes()
    assert tab.show().view["stampNow"] != tab.stamp
    assert "has changed since you opened it" in tab.save("a", ["input/a.json"]).json["error"]
    assert path.read_bytes() == theirs
    assert tab.save("b").json["file"] == "input/b.json"


def test_saving_says_what_becomes_of_the_reference(serve, cli):
    turn, place = {"command": "getPlayerTurn"}, {"command": "placeCard", "handIdx": 0}
    scenario = position(turn, place, hands=[["Goliath"], ["Goliath"]], mana=[9, 0])
    for name in "ab":
        write(f"input/{name}.json", scenario | {"comment": 10**30})
    write("ref/ref_a.json", [turn | {"output": 2}])
    tab = Tab(serve().owner()).open("input/a.json").edit("expect", "hero:1")
    assert [step.get("departure") for step in tab.view["steps"]] == ["The reference has 2 here.", None, None]
    assert tab.save("a").json["question"].endswith("1 existing entry of its reference would change.")
    assert '"b" is another test' in tab.save("b").json["question"]
    edited = tab.scenario
    edited["games"][0]["actions"].insert(1, {"command": "endPlayerTurn"})
    assert "1 more move would be refused" in tab.show(text=json.dumps(edited)).save("a").json["question"]
    tab.save("a", ["input/a.json", "ref/ref_a.json"])
    assert read("input/a.json")["comment"] == 10**30


def test_one_query_changes_one_place_of_the_courses_file(serve, course, tmp_path):
    original = next((course / "classic" / "input").glob("test16*")).read_bytes().replace(b"\r\n", b"\n")
    content = b"\xef\xbb\xbf" + original.replace(b"\n", b"\r\n")
    path = write(tmp_path / "input/a.json", content)
    tab = Tab(serve().owner()).open("input/a.json").edit("ask", "getPlayerTurn")
    assert tab.save("a", ["input/a.json"]).status == 200
    old, new = content.splitlines(keepends=True), path.read_bytes().splitlines(keepends=True)
    [(kind, *_, start, end)] = [
        each for each in SequenceMatcher(None, old, new, False).get_opcodes() if each[0] != "equal"
    ]
    assert (kind, end - start) == ("insert", 3)
    assert read(path)["games"][0]["actions"][-1] == TURN


def test_saving_elsewhere_keeps_the_schema_and_catches_letter_case(serve, tmp_path):
    write(tmp_path / "input/tank.json", {"$schema": "../scenario.schema.json"} | position(TURN))
    tab = Tab(serve().owner()).open("input/tank.json")
    assert tab.save("deep/tank").status == 200
    assert read(tmp_path / "input/deep/tank.json")["$schema"] == "../../scenario.schema.json"
    for name in ("Tank", "Deep/other"):
        assert "only in letter case" in tab.save(name).json["error"]


def test_a_file_that_is_mostly_spaces_still_opens(serve, tmp_path):
    write(tmp_path / "input/a.json", json.dumps(position(TURN), indent=30_000))
    assert "lay it out" in Tab(serve().owner()).open("input/a.json").view["note"]
