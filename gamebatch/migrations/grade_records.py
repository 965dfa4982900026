"""Bringing the record of a graded submission up to date."""

from gamebatch.documents.text import Json

FORMAT_VERSION = 2


def upgraded(record: Json) -> Json:
    if record["formatVersion"] == 1:
        record = _from_version_1(record)
    return record


def _from_version_1(record: Json) -> Json:
    """A mark had one fault, and perhaps its example, with no expected output."""
    marks, faults = [], {}
    for old in record["grade"]["marks"]:
        mark = dict(old)
        fault, example = mark.pop("fault"), mark.pop("example")
        marks.append(mark | {"faults": [fault] if fault else []})
        if example:
            lesson: dict[str, Json] = dict.fromkeys(("rule_text", "move", "shown_by", "expected", "got"), "")
            lesson |= {"picture": {}, "drawing": [], "example": example}
            faults[fault] = {"cause": "mismatch", "text": fault, "lesson": lesson}
    grade = record["grade"] | {"marks": marks, "faults": list(faults.values()), "cap": None}
    grade |= {"checks": [], "terms": {}}
    return record | {"formatVersion": 2, "grade": grade, "history": []}
