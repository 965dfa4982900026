"""Section 4: what each card does."""

import pytest

from tests.rules.games import END, ability, attack, attack_hero, card, cast, hero_ability, spell, staged
from tests.rules.refusals import FROZEN, HERO_SPENT, MIRROR_FULL, NOT_TANK, message

HEROES = [("Lord Royce", 0), ("Empress Thorina", 0), ("King Mudface", 3), ("General Kocioraw", 3)]


def rows_of(name):
    """The rows in which player two's and player one's minion of this name stand."""
    return [x for x, row in enumerate(staged([card(name)], [card(name)]).table()) if row]


def with_health(*values):
    return [card(attack=9 - health, health=health, tag=str(y)) for y, health in enumerate(values)]


@pytest.mark.parametrize("name", ["Sentinel", "Berserker"])
def test_4_1_sentinel_and_berserker_are_plain_back_row_minions(name):
    assert rows_of(name) == [0, 3]
    game = staged([card(name)], [card(name)])
    assert game.error(ability((3, 0), (0, 0))) == message("5.0.5")
    game.play(attack_hero((3, 0)))


@pytest.mark.parametrize("name", ["Goliath", "Warden"])
def test_4_2_goliath_and_warden_are_front_row_tanks(name):
    assert rows_of(name) == [1, 2]
    game = staged([card(name)], [card(name)])
    assert game.error(ability((2, 0), (1, 0))) == message("5.0.5")
    assert game.error(attack_hero((2, 0))) == NOT_TANK


@pytest.mark.parametrize(
    ("name", "rows"),
    [("The Ripper", [1, 2]), ("Miraj", [1, 2]), ("The Cursed One", [0, 3]), ("Disciple", [0, 3])],
)
def test_minions_with_abilities_have_their_row_and_are_no_tanks(name, rows):
    assert rows_of(name) == rows
    staged([card()], [card(name)]).play(attack_hero((3, 0)))


@pytest.mark.parametrize(("before", "after"), [(5, 3), (2, 0), (1, 0), (0, 0)])
def test_4_3_the_ripper_takes_two_attack(before, after):
    game = staged([card("The Ripper")], [card(attack=before)]).play(ability((2, 0), (0, 0)))
    assert game.table() == [[card(attack=after)], [], [card("The Ripper")], []]


def test_4_4_miraj_swaps_health_with_an_enemy():
    game = staged([card("Miraj", 2, 3)], [card("Sentinel", 4, 9)]).play(ability((2, 0), (0, 0)))
    assert game.table() == [[card("Sentinel", 4, 3)], [], [card("Miraj", 2, 9)], []]


@pytest.mark.parametrize(("before", "after"), [(2, [card(attack=7, health=2)]), (0, [])])
def test_4_5_the_cursed_one_swaps_an_enemys_attack_and_health(before, after):
    game = staged([card("The Cursed One")], [card(attack=before, health=7)]).play(ability((3, 0), (0, 0)))
    assert game.table() == [after, [], [], [card("The Cursed One")]]


@pytest.mark.parametrize(("y", "healths"), [(0, [7, 5]), (1, [5, 7])])
def test_4_6_disciple_gives_a_friend_or_itself_two_health(y, healths):
    assert staged([card("Disciple"), card()]).play(ability((3, 0), (3, y))).row(3, "health") == healths


@pytest.mark.parametrize("edition", ["lite", None])
def test_4_7_lite_lord_royce_freezes_the_row(edition):
    row = [card(attack=1), card(attack=4)]
    assert staged([card()], [*row, card("Miraj")], edition=edition).play(hero_ability(0)).frozen() == row


@pytest.mark.parametrize(("attacks", "y"), [((1, 2, 4), 2), ((1, 4, 4), 1), ((0, 0, 0), 0)])
def test_4_7_classic_lord_royce_freezes_the_leftmost_strongest(attacks, y):
    row = [card(attack=value, health=9 - value, tag=str(at)) for at, value in enumerate(attacks)]
    assert staged([], row, edition="classic").play(hero_ability(0)).frozen() == [row[y]]


@pytest.mark.parametrize(("healths", "y"), [((1, 2, 4), 2), ((1, 4, 4), 1), ((3, 3, 3), 0)])
def test_4_8_empress_thorina_destroys_the_leftmost_healthiest(healths, y):
    row, front = with_health(*healths), card("Miraj", health=9)
    game = staged([], [*row, front], hero=spell("Empress Thorina")).play(hero_ability(0))
    assert game.table() == [row[:y] + row[y + 1 :], [front], [], []]


def test_4_9_king_mudface_gives_a_row_one_health():
    game = staged([card(health=1), card(health=4), card("Miraj")], hero=spell("King Mudface"))
    assert game.play(hero_ability(3)).table() == [[], [], [card("Miraj")], [card(health=2), card(health=5)]]


def test_4_10_general_kocioraw_gives_a_row_one_attack():
    game = staged([card(attack=0), card(attack=4), card("Miraj")], hero=spell("General Kocioraw"))
    assert game.play(hero_ability(3)).table() == [[], [], [card("Miraj")], [card(attack=1), card(attack=5)]]


def test_4_11_firestorm_takes_one_health_from_a_row():
    row = [card(health=health) for health in (1, 1, 3, 1, 2)]
    game = staged([], [*row, card("Miraj")], hand=[spell("Firestorm")]).play(cast(0))
    assert game.table() == [[card(health=2), card(health=1)], [card("Miraj")], [], []]


def test_4_12_winterfell_freezes_a_row():
    row = with_health(1, 2, 3)
    assert staged([], [*row, card("Miraj")], hand=[spell("Winterfell")]).play(cast(0)).frozen() == row


@pytest.mark.parametrize(("healths", "y"), [((1, 2, 4), 2), ((1, 4, 4), 1), ((3, 3, 3), 0)])
def test_4_13_heart_hound_steals_the_leftmost_healthiest(healths, y):
    row = with_health(*healths)
    game = staged([card()] * 4, row, hand=[spell("Heart Hound")]).play(cast(0))
    assert game.table() == [row[:y] + row[y + 1 :], [], [], [*[card()] * 4, row[y]]]
    game.play(attack_hero((3, 4)))


def test_4_13_a_stolen_minion_stays_frozen_until_its_new_owners_turn_ends():
    game = staged([], [card()], hand=[spell("Winterfell"), spell("Heart Hound")]).play(cast(0), cast(0))
    assert game.error(attack_hero((3, 0))) == FROZEN
    assert game.play(END).frozen() == []


def test_4_13_a_stolen_tank_keeps_its_wounds_and_changes_sides():
    game = staged([card("Goliath"), card()], [card(attack=2)], enemy_hand=[spell("Heart Hound")])
    game.play(END, attack((0, 0), (2, 0)), cast(2))
    assert game.table()[1:3] == [[card("Goliath", health=3)], []]
    game.play(attack_hero((1, 0)), END)
    assert game.error(attack_hero((3, 0))) == NOT_TANK


@pytest.mark.parametrize("edition", ["lite", "classic"])
@pytest.mark.parametrize(("name", "row"), HEROES)
def test_4_14_a_hero_aimed_at_an_empty_row_is_paid_for_and_spent(name, row, edition):
    front = card("Miraj")
    game = staged([front], [front], hero=spell(name, 3), edition=edition).play(hero_ability(row))
    assert (game.mana(), game.table(), game.frozen()) == (52, [[], [front], [front], []], [])
    assert game.error(hero_ability(row)) == HERO_SPENT


@pytest.mark.parametrize("name", ["Firestorm", "Winterfell", "Heart Hound"])
def test_4_14_a_card_aimed_at_an_empty_row_is_paid_for_and_discarded(name):
    game = staged([], [card()], hand=[spell(name, 3)]).play(cast(1))
    assert (game.mana(), game.hand(), game.table(), game.frozen()) == (52, [], [[card()], [], [], []], [])


def test_4_14_heart_hound_needs_room_even_for_an_empty_row():
    assert staged([card()] * 5, hand=[spell("Heart Hound")]).error(cast(0)) == MIRROR_FULL


def test_cards_of_one_name_may_differ_in_all_else():
    cards = [card("Warden", 1, 2, 3, "first"), {**card("Warden", 4, 5, 6, "second"), "colors": ["A", "B"]}]
    assert staged(cards).table()[2] == cards
