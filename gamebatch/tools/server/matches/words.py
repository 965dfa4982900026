"""Names and chat, which visitors write."""

from gamebatch.documents.text import printable
from gamebatch.tools.server.messages import RefusedError


def one_line(text: str, longest: int, what: str) -> str:
    """Control characters, and those that turn the text around them, are spelled out."""
    line = " ".join(text.split())
    if len(line) > longest:
        raise RefusedError(400, f"{what} may have {longest} characters at the most.")
    return printable(line)
