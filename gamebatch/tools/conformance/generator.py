"""Making a suite that reaches every goal."""

import re
from collections import Counter
from collections.abc import Iterator
from random import Random

from gamebatch.documents.text import Json
from gamebatch.kit.game import AnyGame
from gamebatch.kit.goals import Draft, Goal
from gamebatch.replay.rules import DEFAULT_RULES, built_in_names, reference_to

DEFAULT_FILES = 30
DEFAULT_GAMES = 2
MAX_FILES = 10_000
# A file is held in memory whole, and the suite only on disk.
MAX_GAMES = 1_000
MAX_GAMES_IN_ALL = 100_000
# One meeting may hide a fault by chance, so each goal is sought a few times.
_TIMES_WANTED = 4
# Whole files that may be thrown away for meeting nothing new.
_SPARE_DRAFTS = 300


def header_for(game: AnyGame) -> dict[str, Json]:
    """A scenario can name only a built-in game, and need not name the default."""
    rules = reference_to(game)
    return {"rules": rules} if rules in built_in_names() and rules != DEFAULT_RULES else {}


class Generator:
    def __init__(self, game: AnyGame, seed: int, open_rules: bool = False) -> None:
        self.tester = game.tester()
        self.rng = Random(f"suite {seed}")
        self.open_rules = open_rules
        self.goals = self.tester.goals(open_rules)
        self.wanted = Counter(dict.fromkeys(self.goals, _TIMES_WANTED))
        # What the files' names start with.
        self.prefix = re.sub(r"[^\w-]+", "-", self.tester.edition() or game.name.lower())
        self._header = header_for(game)

    def missed(self, wanted: Counter[Goal] | None = None) -> list[Goal]:
        return [goal for goal in self.goals if (wanted or self.wanted)[goal] == _TIMES_WANTED]

    def files(self, count: int, games: int, folder: str = ".") -> Iterator[dict[str, Json]]:
        """Scenarios that are to be saved in `folder`."""
        spare = _SPARE_DRAFTS
        for index in range(count):
            # The first files meet plenty by chance. The rarest goals are left to the last third.
            drafts = 1 + spare // (count - index) if 3 * (index + 1) > 2 * count else 1
            missed = self.missed()
            for _ in range(drafts):
                wanted = self.wanted.copy()
                scenario = self.tester.draft(Draft(self.rng, games, wanted, missed, self.open_rules, folder))
                if not missed or len(self.missed(wanted)) < len(missed):
                    break
                if drafts > 1:
                    spare -= 1
            self.wanted = wanted
            yield self._header | scenario
