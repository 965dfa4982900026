"""How to read a scenario, as the flags and a suite's settings give it."""

from typing import NamedTuple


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
