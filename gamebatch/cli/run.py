import os

import click

from gamebatch.cli.options import jobs_option, reading_options
from gamebatch.cli.running import find_files, run_files
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import printable
from gamebatch.kit import Options
from gamebatch.tools.golden.suite import result_names


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("-o", "output", metavar="PATH", help="Write the output to this file.")
@click.option(
    "--out", "folder", metavar="DIR", help="Write out_NAME.json here for each file, or folder of files."
)
@click.option("--fail-on-refusal", is_flag=True, help="Exit with 1 if a move is refused, and name the first.")
@jobs_option
@reading_options
def command(
    files: tuple[str, ...],
    output: str | None,
    folder: str | None,
    fail_on_refusal: bool,
    jobs: int | None,
    options: Options,
) -> int:
    """Replay a scenario and print its output. FILE may be - for standard input."""
    if folder is not None and output is not None:
        raise click.UsageError("give either -o, for one file, or --out, for a folder")
    if folder is None and (len(files) > 1 or os.path.isdir(files[0])):
        raise click.UsageError("several files, or a folder, need --out DIR")
    planned = [(files[0], output)] if folder is None else _plan_outputs(files, folder)
    return run_files(planned, options, fail_on_refusal, jobs)


def _plan_outputs(files: tuple[str, ...], folder: str) -> list[tuple[str, str | None]]:
    planned: dict[str, tuple[str, str | None]] = {}
    for given in files:
        for source, name in find_files(given).items():
            target = os.path.join(folder, result_names(source, name)[0])
            # Letter case is ignored, as Windows and macOS do.
            first = planned.setdefault(target.casefold(), (source, target))[0]
            if first != source:
                raise file_error(
                    source, printable(f"its output would collide with that of {first}, in {target}")
                )
    return list(planned.values())
