import orjson

import gamebatch
from tests.support import process


def test_every_course_file_is_reproduced_byte_for_byte(course, cli, tmp_path):
    compared = 0
    for edition in ("lite", "classic"):
        result = cli("run", course / edition / "input", "--out", edition, "--strict")
        assert (result.exit_code, result.output) == (0, "")
        for reference in (course / edition / "ref").iterdir():
            ours = tmp_path / edition / reference.name.replace("ref_", "out_")
            assert ours.read_bytes() == reference.read_bytes(), reference.name
            compared += 1
    assert compared == 34


def test_check_finds_both_suites(course, cli):
    assert cli("check", course).output == "34 passed, 0 failed\n"


def test_standard_output_and_the_library_agree_with_the_reference(course):
    source = next(course.glob("lite/input/test16*"))
    reference = (course / "lite" / "ref" / f"ref_{source.name}").read_bytes()
    assert process("run", "-", input=source.read_bytes()).stdout == reference
    assert gamebatch.run(source) == orjson.loads(reference)
