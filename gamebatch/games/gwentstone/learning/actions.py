"""A number for every move. Rows and places are counted from the mover's side, so seats do not matter."""

from collections.abc import Mapping, Sequence
from math import prod

from gamebatch.documents.text import Json

# By player: the table's row x as 0 own front, 1 own back, 2 enemy front or 3 enemy back.
SIDE_ROWS = {1: (3, 2, 0, 1), 2: (1, 0, 2, 3)}


def place_number(position: Mapping[str, Json], player: int, row_size: int) -> int:
    number: int = SIDE_ROWS[player][position["x"]] * row_size + position["y"]
    return number


def option_order(options: Sequence[Mapping[str, Json]], player: int) -> list[int]:
    """The options' indices in the order of their actions. The table's own order would depend on the seat."""

    def rank(index: int) -> tuple[int | str, ...]:
        option = options[index]
        if "playerIdx" in option:
            return 0, option["playerIdx"] != player
        if "x" in option:
            return 1, SIDE_ROWS[player][option["x"]], option["y"]
        return 2, option["name"] if "zone" in option else ""

    return sorted(range(len(options)), key=rank)


class Numbering:
    def __init__(self, row_size: int, max_hand: int, max_options: int) -> None:
        self.row_size = row_size
        side, table = 2 * row_size, 4 * row_size
        # Each command's arguments, with the values that a legal move can give them.
        hand = {"handIdx": range(max_hand)}
        own = {"cardAttacker": range(side)}
        self.arguments: dict[str, dict[str, range]] = {
            "endPlayerTurn": {},
            "useHeroAbility": {"affectedRow": range(4)},
            "useAttackHero": own,
            "cardUsesAttack": own | {"cardAttacked": range(side, table)},
            "cardUsesAbility": own | {"cardAttacked": range(table)},
            "placeCard": hand,
            "useEnvironmentCard": hand | {"affectedRow": range(2, 4)},
            "castSpell": hand,
            "castSpellOnRow": hand | {"affectedRow": range(4)},
            "castSpellOnMinion": hand | {"cardAttacked": range(table)},
            "choose": {"option": range(max_options)},
        }
        self.blocks: dict[str, range] = {}
        self.size = 0
        for command, arguments in self.arguments.items():
            count = prod(map(len, arguments.values()))
            self.blocks[command] = range(self.size, self.size + count)
            self.size += count

    def number(self, move: Mapping[str, Json], player: int, order: Sequence[int]) -> int:
        """The number of a legal move. `order` is the `option_order` of the pending choice."""
        offset = 0
        for key, values in self.arguments[move["command"]].items():
            value = move[key]
            if key == "affectedRow":
                value = SIDE_ROWS[player][value]
            elif key == "option":
                value = order.index(value)
            elif key != "handIdx":
                value = place_number(value, player, self.row_size)
            offset = offset * len(values) + values.index(value)
        return self.blocks[move["command"]][offset]

    def move(self, number: int, player: int, order: Sequence[int]) -> dict[str, Json]:
        """The command that a number stands for, legal or not."""
        command = next(command for command, block in self.blocks.items() if number in block)
        offset = number - self.blocks[command].start
        written: dict[str, Json] = {}
        for key, values in reversed(self.arguments[command].items()):
            offset, index = divmod(offset, len(values))
            written = {key: self._written(key, values[index], player, order)} | written
        return {"command": command} | written

    def _written(self, key: str, value: int, player: int, order: Sequence[int]) -> Json:
        if key == "handIdx":
            return value
        if key == "option":
            return order[value] if value < len(order) else value
        if key == "affectedRow":
            return SIDE_ROWS[player].index(value)
        row, y = divmod(value, self.row_size)
        return {"x": SIDE_ROWS[player].index(row), "y": y}
