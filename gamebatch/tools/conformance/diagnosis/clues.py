"""What the experiments have shown, gathered into one group for each fault."""

from dataclasses import dataclass, field

from gamebatch.kit import Hypothesis, Wording
from gamebatch.tools.conformance.diagnosis.model import Difference, Model, Run
from gamebatch.tools.golden.results import Fault


@dataclass(eq=False)
class Clues:
    """All that is known of one fault."""

    # The first run that showed it, with the model that it then parted from. A crash has no difference.
    run: Run
    model: Model
    difference: Difference | None
    command: str
    # The wordings of each of its cases that an experiment has confirmed, and of the others.
    confirmed: list[tuple[Wording, ...]] = field(default_factory=list)
    guessed: list[tuple[Wording, ...]] = field(default_factory=list)
    hypotheses: list[Hypothesis] = field(default_factory=list)
    # The words for other changes that it makes to the same rule.
    also: list[str] = field(default_factory=list)
    # False once it has a case that no hypothesis explains.
    is_explained: bool = True
    # The queries that it makes wrong and that are ignored since, and the rules whose verdicts it spoils.
    ignored: set[str] = field(default_factory=set)
    spoiled: set[str] = field(default_factory=set)
    # Once it has been told, its words stay, so that nothing of a hidden test can change them.
    told: Fault | None = None

    def note(self, wordings: tuple[Wording, ...], is_confirmed: bool) -> None:
        (self.confirmed if is_confirmed else self.guessed).append(wordings)

    def wording(self) -> Wording:
        """The most exact one that all its cases share."""
        first, *others = self.confirmed or self.guessed
        shared = (each for each in first if all(each.text in (one.text for one in case) for case in others))
        rule, text = next(shared, first[-1])
        return Wording(rule, ". ".join([text, *self.also]))

    def taken_from(self, model: Model) -> Model:
        """The model as it would be if this fault were not known."""
        granted = tuple(each for each in model.granted if each not in self.hypotheses)
        return model._replace(granted=granted, ignored=model.ignored - self.ignored)
