"""Names and chat, which visitors write."""

from gamebatch.documents.text import legible
from gamebatch.tools.server.messages import RefusedError


def one_line(text: str, longest: int, what: str) -> str:
    line = " ".join(text.split())
    if len(line) > longest:
        raise RefusedError(400, f"{what} may have {longest} characters at the most.")
    return legible(line)
