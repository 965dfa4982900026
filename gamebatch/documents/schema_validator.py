"""Checking a value against a JSON Schema, at a cost that does not grow with the schema's lists of names."""

from collections.abc import Iterator

from jsonschema import Draft7Validator, ValidationError, validators
from jsonschema.protocols import Validator

from gamebatch.documents.text import Json

_MOST_LISTED = 30


def schema_validator(schema: dict[str, Json]) -> Validator:
    """A draft 7 validator that looks names up in a set, where jsonschema would read the whole `enum`."""
    # By the id of each `enum` list, which the schema keeps alive.
    lookups: dict[int, set[str]] = {}

    def enum(
        validator: Validator, allowed: list[Json], value: Json, parent: Json
    ) -> Iterator[ValidationError]:
        if not isinstance(value, str):
            yield from Draft7Validator({"enum": allowed}).iter_errors(value)
            return
        if id(allowed) not in lookups:
            lookups[id(allowed)] = {name for name in allowed if isinstance(name, str)}
        if value not in lookups[id(allowed)]:
            yield ValidationError(f"{value!r} is not one of {allowed[:_MOST_LISTED]!r}")

    extended = validators.extend(Draft7Validator, {"enum": enum})  # type: ignore[no-untyped-call]
    validator: Validator = extended(schema)
    return validator
