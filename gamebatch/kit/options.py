"""How to read a scenario, as the flags and a suite's settings give it.

An edition, packs and plug-ins make a variant of a game. Only the game knows what they mean, so general code
passes them on through the methods here.
"""

from collections.abc import Mapping
from typing import NamedTuple

from gamebatch.documents.leeway import Leeway
from gamebatch.documents.text import Json


class Options(NamedTuple):
    edition: str | None = None
    strict: bool = False
    # None for the default.
    max_bytes: int | None = None
    # Names or paths, as --pack, --plugin and --rules give them.
    packs: tuple[str, ...] = ()
    plugins: tuple[str, ...] = ()
    rules: str | None = None
    # To how many places fractions are rounded before outputs are compared.
    decimals: int | None = None
    # The format version of a scenario that states none. None for the newest.
    scenario_version: int | None = None
    # The other ways in which outputs may differ.
    ignore: tuple[str, ...] = ()
    unordered: tuple[str, ...] = ()
    tolerance: float | None = None

    @property
    def leeway(self) -> Leeway:
        return Leeway(self.decimals, self.ignore, self.unordered, self.tolerance)

    @property
    def code(self) -> tuple[str, ...]:
        """The user's code that the variant loads: files, or the names of entry points."""
        return self.plugins

    def with_code(self, code: tuple[str, ...]) -> "Options":
        return self._replace(plugins=code)

    def variant(self) -> dict[str, Json]:
        """The variant as JSON. Code is left out, since stored data never says what code to load."""
        given = {"edition": self.edition, "packs": list(self.packs)}
        return {key: value for key, value in given.items() if value}

    def with_variant(self, variant: Mapping[str, Json]) -> "Options":
        return self._replace(edition=variant.get("edition"), packs=tuple(variant.get("packs", ())))

    def variant_flags(self) -> list[str]:
        """The words of a command line that asks for the variant."""
        words = ["--edition", self.edition] if self.edition else []
        for flag, names in (("--pack", self.packs), ("--plugin", self.plugins)):
            words += [word for name in names for word in (flag, name)]
        return words
