"""Pickles of `gamebatch.env.Encoder` from the releases in which it served only GwentStone."""

from typing import Any

from gamebatch.kit import Spaces


def encoder_state(state: dict[str, Any]) -> dict[str, Any]:
    if "spaces" in state:
        return state
    details = {name: state[f"_{name}"] for name in ("rules", "numbering", "layout")}
    return {
        "rules": "gwentstone",
        "spaces": Spaces(details["layout"].parts, details["numbering"].blocks, details),
    }
