"""What all our pages share: one file, no network, and users' text kept as text."""

from base64 import b64encode
from functools import cache, partial
from hashlib import sha256
from html import escape

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from gamebatch.documents.text import legible, plural
from gamebatch.system.assets import page_assets
from gamebatch.tools.viewer.ownership import GAMEBATCH

asset = partial(page_assets, __package__)


def text(value: object) -> str:
    return escape(legible(str(value)))


def document(
    title: str,
    body: str,
    style: str | None = None,
    script: str = "",
    data: bytes = b"null",
    generator: str = GAMEBATCH,
    is_served: bool = False,
) -> bytes:
    """A whole page, with `data` as JSON for its script.

    Only that script may run. It can fetch nothing, or if the page `is_served`, only from its own server.
    """
    style = asset("theme.css") + (asset("report.css") if style is None else style)
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:"
    if is_served:
        policy += "; connect-src 'self'; form-action 'self'"
    opening = (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta name="generator" content="{generator}">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<link rel="icon" href="data:,">\n'
        f"<title>{text(title)}</title>\n<style>{style}</style></head>\n"
        f"<body>{body}"
    )
    parts = [opening.encode()]
    if script:
        parts += [b'<script type="application/json" id="data">', data.replace(b"<", b"\\u003c")]
        parts.append(f"</script>\n<script>{script}</script>".encode())
    return b"".join([*parts, b"</body></html>\n"])


def render(template_name: str, title: str, **values: object) -> bytes:
    """A report page from a template in templates/. Every value is escaped."""
    return document(title, fill(template_name, title=title, **values))


def fill(template_name: str, **values: object) -> str:
    """Part of a page from a template in templates/. Every value is escaped."""
    return _templates().get_template(template_name).render(**values)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("gamebatch.tools.viewer"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_visible,
    )
    templates.filters["plural"] = plural
    return templates


def _visible(value: object) -> object:
    """Spell out control characters in every value that a template prints, keeping its line breaks."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return "\n".join(map(legible, value.split("\n")))
    return value
