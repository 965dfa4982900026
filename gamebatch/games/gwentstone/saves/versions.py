"""The versions of the formats that hold a game. Each is raised on its own, with a step in `migrations`."""

from gamebatch.documents.document import Document
from gamebatch.documents.records import Field, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import Version

SAVE_VERSION = 2
# Bots check this one. It rises only if a key that docs/api.md describes goes, or changes its meaning.
VIEW_VERSION = 1
# The paused effects under "resolving", in a save or a view. Raising it raises SAVE_VERSION too.
RESOLVING_VERSION = 2


def read_version(document: Document, newest: int) -> int:
    """The `formatVersion` of an object. One above `newest` is refused."""
    value = document.value
    if type(value) is dict:
        value = {key: item for key, item in value.items() if key == "formatVersion"}
    report = Report(document)
    fields = Record({"formatVersion": Field(Version(newest), required=True)}).read_or_raise(value, (), report)
    version: int = fields["formatVersion"]
    return version
