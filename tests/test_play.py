from tests.packs import END, card, pack
from tests.support import position, read, write


def test_numbered_and_typed_moves_undo_and_saving(cli):
    write("cards/p.json", pack(card("Tin Man")))
    scenario = position(
        END, hands=[[], ["Tin Man", "Ember Archer"]], mana=[0, 3], table=[[], [], [], ["Sentinel"]]
    )
    source = write("a.json", scenario | {"packs": ["cards/p.json"]})
    typed = ["99", "nonsense", "0", "undo", "undo", 'placeCard "ember archer"', "choose Sentinel"]
    typed += [
        "cardUsesAttack cardAttacker=(0,0) cardAttacked=(3,0)",
        '{"command": "getCardsOnTable"}',
        "save mine",
    ]
    result = cli("play", source, "--pack", "expansion", "--out", "suite", stdin="\n".join(typed))
    assert result.exit_code == 0
    for text in (
        "0  Place Tin Man ",
        "took back placeCard",
        "nothing to undo",
        "unknown command",
    ):
        assert text in result.output
    commands = [action["command"] for action in read("suite/input/mine.json")["games"][0]["actions"]]
    assert commands == ["endPlayerTurn", "placeCard", "choose", "cardUsesAttack", "getCardsOnTable"]
    assert [len(row) for row in read("suite/ref/ref_mine.json")[0]["output"]] == [1, 0, 0, 0]
    assert cli("check", "suite").stdout == "1 passed, 0 failed\n"


def test_saving_asks_before_it_replaces_and_never_replaces_the_input(cli):
    source, other = write("input/a.json", position()), write("input/b.json", "mine")
    result = cli("play", source, stdin="save a\nsave b\nn\nsave ../c\n")
    assert all(text in result.output for text in ("never overwritten", "not saved", "give a plain name"))
    assert (read(source), other.read_text()) == (position(), "mine")


def test_a_bot_answers_with_its_hand_hidden_and_undo_takes_back_both(cli):
    scenario = position(hands=[[], ["Berserker", {"name": "Miraj", "mana": 50}]], mana=[0, 2])
    result = cli(
        "play",
        write("a.json", scenario),
        "--against",
        "greedy",
        stdin="getCardsInHand 2\n0\nsave one\nundo\nsave two\n",
    )
    assert ("the bot plays useAttackHero" in result.stdout, "Miraj" in result.stdout) == (True, False)
    assert [len(read(f"input/{name}.json")["games"][0]["actions"]) for name in ("one", "two")] == [4, 0]


def test_a_new_game_against_a_bot_can_be_played_to_its_end(cli):
    result = cli(
        "play", "--against", "search", "--seat", 2, "--seed", 1, stdin="endPlayerTurn\n" * 20 + "save lost\n"
    )
    assert ("player 1 has won" in result.stdout, cli("check").exit_code) == (True, 0)
