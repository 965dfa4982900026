"""Making a graded suite: short files, topic by topic, so that a fault costs only the topics that need it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import Json, printable
from gamebatch.kit.game import AnyGame
from gamebatch.kit.goals import Draft, Goal, Topic
from gamebatch.tools.conformance.generator import header_for

# How often a file seeks each goal of its own topic. It seeks any other once.
_TIMES_WANTED = 3
# The most drafts for a file that is added to meet the last goals.
_DRAFTS_FOR_EXTRA = 60


class Ladder:
    def __init__(self, game: AnyGame, seed: int, open_rules: bool = False, only: Sequence[str] = ()) -> None:
        self.tester = game.tester()
        self.seed = seed
        self.header = header_for(game)
        self.all_topics = self.tester.topics(open_rules)
        if not self.all_topics:
            raise file_error(
                "--graded",
                f"{game.name} has no topics; give its Tester a `topics` method, or leave --graded out",
            )
        self.topics = _chosen(self.all_topics, only) if only else self.all_topics
        self.left_out = [topic for topic in self.all_topics if topic not in self.topics]
        self.goals = self.tester.goals(open_rules)
        self.met: set[Goal] = set()

    def missed(self) -> list[Goal]:
        """The goals of the chosen topics that no file has met so far."""
        return [goal for topic in self.topics for goal in topic.goals if goal not in self.met]

    def prefix(self, topic: Topic) -> str:
        """What the names of a topic's files start with. The number is the same whatever is left out."""
        digits = max(2, len(str(len(self.all_topics))))
        name = re.sub(r"[^\w-]+", "-", topic.name)
        return f"{self.all_topics.index(topic) + 1:0{digits}}_{name}_"

    def points(self) -> dict[str, int]:
        """The points for each file, by name pattern."""
        return {f"{self.prefix(topic)}*": topic.points for topic in self.topics}

    def files(self, topic: Topic, folder: str = ".") -> Iterator[tuple[str, dict[str, Json]]]:
        """A topic's files, with their names. Ask for the topics in their order."""
        rng = Random(f"ladder {self.seed} {topic.name}")
        missed = list(topic.goals)
        if topic.takes_leftovers:
            earlier = self.topics[: self.topics.index(topic)]
            missed += [goal for other in earlier for goal in other.goals if goal not in self.met]
        number = 1
        while number <= topic.files or missed:
            is_extra = number > topic.files
            scenario, met = self._best(topic, rng, missed, folder, is_extra)
            if is_extra and met.isdisjoint(missed):
                return
            self.met |= met
            missed = [goal for goal in missed if goal not in met]
            yield f"{self.prefix(topic)}{number}", self.header | scenario
            number += 1

    def _best(
        self, topic: Topic, rng: Random, missed: list[Goal], folder: str, is_extra: bool
    ) -> tuple[dict[str, Json], set[Goal]]:
        """The draft that meets most of the missed goals, and then of the topic's, with all that it meets."""
        sought = Counter(self.goals) | Counter(dict.fromkeys([*topic.goals, *missed], _TIMES_WANTED))
        tried = []
        for number in range(1, 1 + (_DRAFTS_FOR_EXTRA if is_extra else topic.drafts)):
            wanted = sought.copy()
            draft = Draft(rng, topic.games, wanted, missed, topic.open_rules, folder)
            scenario = self.tester.draft_topic(topic, draft)
            met = {goal for goal in sought if wanted[goal] < sought[goal]}
            tried.append((scenario, met))
            has_progress = any(not each.isdisjoint(missed) for _, each in tried)
            if met.issuperset(missed or topic.goals) or (has_progress and number >= topic.drafts):
                break
        return max(tried, key=lambda pair: (len(pair[1] & set(missed)), len(pair[1] & set(topic.goals))))


def _chosen(topics: list[Topic], only: Sequence[str]) -> list[Topic]:
    words = [word.strip() for given in only for word in given.split(",")]
    for word in words:
        if not any(_is_about(topic, word) for topic in topics):
            rules = sorted({rule for topic in topics for rule in topic.rules}, key=_in_number_order)
            raise file_error(
                "--only",
                f'no topic has the name or the rule "{printable(word)}". The topics are '
                f"{', '.join(topic.name for topic in topics)}. The rules are {', '.join(rules) or 'none'}",
            )
    return [topic for topic in topics if any(_is_about(topic, word) for word in words)]


def _is_about(topic: Topic, word: str) -> bool:
    """A name's first words stand for all that start so, and a rule for those below it."""
    return f"{topic.name.lower()}-".startswith(f"{word.lower()}-") or any(
        f"{rule}.".startswith(f"{word}.") for rule in topic.rules
    )


def _in_number_order(rule: str) -> list[str]:
    return [part.zfill(4) for part in rule.split(".")]
