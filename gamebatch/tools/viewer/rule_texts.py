"""The text of each numbered rule, taken from the page that `gamebatch rules` prints."""

import re
from collections.abc import Iterator

# A Markdown escape, a code span, a link, or the stars of emphasis.
_MARKUP = re.compile(
    r"\\(?P<escaped>\W|_)|(`+) ?(?P<code>.+?) ?\2|\[(?P<link>[^\]]+)\]\([^)]*\)|\*+(?=\S)|(?<=\S)\*+"
)


def rule_texts(rules_page: str, in_full: bool = False) -> dict[str, str]:
    """Plain sentences by rule number, from a presenter's `rules_page()`.

    A rule is a paragraph that starts with its number in bold, or a table's row under the column `rule`.
    Unless `in_full`, a row gives only its first cell and its last.
    """
    texts: dict[str, str] = {}
    for block in re.split(r"\n\s*\n", rules_page):
        for rule, words in _rules_in(block.strip(), in_full):
            texts[rule] = f"{texts[rule]} {words}" if rule in texts else words
    return texts


def _rules_in(block: str, in_full: bool) -> Iterator[tuple[str, str]]:
    if paragraph := re.fullmatch(r"\*\*(\S+)\*\*\s+(.+)", block, re.DOTALL):
        # A last sentence that ends in a colon leads to an example, which is left out.
        yield paragraph[1], re.sub(r"(?<=\.) [^.]*:$", "", _plain(paragraph[2]))
    elif re.match(r"\|\s*rule\s*\|", block):
        heading, *rows = map(_cells, block.splitlines())
        for row in rows[1:]:
            if len(row) == len(heading) and row[0] and (words := _row_text(heading[1:], row[1:], in_full)):
                yield row[0], words


def _row_text(heading: list[str], cells: list[str], in_full: bool) -> str:
    # A refusal brings its own error message.
    kept = [cell for column, cell in zip(heading, cells, strict=True) if column != "error"]
    if not kept or not kept[-1]:
        return ""
    if heading[0] == "refused when":
        return f"Refused when {kept[0]}."
    between = [f" ({column}: {cell})" for column, cell in zip(heading[1:], kept[1:-1], strict=False) if cell]
    return kept[0] if len(kept) == 1 else f"{kept[0]}{''.join(between) * in_full}: {kept[-1]}"


def _cells(row: str) -> list[str]:
    return [_plain(cell) for cell in re.split(r"(?<!\\)\|", row.strip())[1:-1]]


def _plain(markdown: str) -> str:
    one_line = " ".join(markdown.split())
    return _MARKUP.sub(lambda found: found["escaped"] or found["code"] or found["link"] or "", one_line)
