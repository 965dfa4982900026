"""A folder of the students' projects, for a tool that looks for copying."""

import os
import shutil
from collections.abc import Iterable, Iterator

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import printable
from gamebatch.system.files import write_file
from gamebatch.system.folders import is_inside
from gamebatch.system.programs import scratch_folder
from gamebatch.tools.grading.archives import BadArchiveError, NotGradedError
from gamebatch.tools.grading.assignment import Method
from gamebatch.tools.grading.submissions import Submission, copy_folder

_MARK = ".gamebatch-unpacked"


def check_folder(folder: str, others: Iterable[str]) -> None:
    """Raise ScenarioError unless it is ours to replace."""
    for other in others:
        if is_inside(folder, other) or is_inside(other, folder):
            raise file_error(folder, f"--unpacked must lie apart from {printable(other)}")
    is_ours = os.path.isfile(os.path.join(folder, _MARK))
    if os.path.lexists(folder) and not is_ours and (not os.path.isdir(folder) or os.listdir(folder)):
        raise file_error(folder, "this holds files that grade did not write; give --unpacked a new folder")


def unpack_all(
    submissions: Iterable[Submission], method: Method, folder: str, gone: Iterable[str]
) -> Iterator[str]:
    """Each project as it was handed in, in a folder of its own. Gives a warning for each that is left out."""
    write_file(os.path.join(folder, _MARK), b"")
    # Under an earlier name, a project would be found to be a copy of itself.
    for name in gone:
        shutil.rmtree(os.path.join(folder, name), ignore_errors=True)
    for submission in submissions:
        target = os.path.join(folder, submission.name)
        shutil.rmtree(target, ignore_errors=True)
        with scratch_folder() as scratch:
            try:
                copy_folder(method.finder(scratch).working_copy(submission.parts)[0], target)
            except (BadArchiveError, NotGradedError) as error:
                yield f"{printable(submission.name)} is not in {printable(folder)}: {error.args[0]}"
