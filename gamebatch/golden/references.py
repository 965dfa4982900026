"""Writing references, which is done only when asked."""

from gamebatch.documents.collector import paused_gc
from gamebatch.documents.document import decode
from gamebatch.documents.files import output_chunks, refuse_to_overwrite, write_file
from gamebatch.golden.suite import Case
from gamebatch.scenario.deserializer import deserialize, load_scenario
from gamebatch.scenario.model import Options
from gamebatch.scenario.replay import replay


def reference_for(name: str, content: bytes, options: Options) -> bytes:
    """The output of a scenario that is about to be saved as `name`."""
    return b"".join(output_chunks(replay(deserialize(decode(name, content), options))))


def write_reference(case: Case, options: Options) -> None:
    refuse_to_overwrite([case.reference], [case.input])
    with paused_gc():
        write_file(case.reference, output_chunks(replay(load_scenario(case.input, options))))
