"""What all our pages share: one file, no network, and users' text kept as text."""

from collections.abc import Mapping
from functools import cache, partial
from hashlib import sha256
from html import escape

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from gamebatch.documents.text import legible, plural
from gamebatch.system.assets import page_asset
from gamebatch.tools.viewer.modules import import_map
from gamebatch.tools.viewer.ownership import GAMEBATCH

asset = partial(page_asset, __package__)


def text(value: object) -> str:
    return escape(legible(str(value)))


def document(
    title: str,
    body: str,
    style: str | None = None,
    modules: Mapping[str, str] | None = None,
    data: bytes = b"null",
    generator: str = GAMEBATCH,
    is_served: bool = False,
) -> bytes:
    """A whole page. `modules` has scripts by name: the one named "main" runs, and finds `data` as JSON.

    Only those scripts may run. They can fetch nothing, or if the page `is_served`, only from its own server.
    """
    style = asset("theme.css") + (asset("report.css") if style is None else style)
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    if is_served:
        policy += "; connect-src 'self'; form-action 'self'"
    scripts, data_element = "", b""
    if modules:
        policy += "; script-src 'unsafe-inline' data:"
        scripts = _scripts(modules, body)
        escaped = data.replace(b"<", b"\\u003c")
        data_element = b'<script type="application/json" id="data">%b</script>' % escaped
    opening = (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta name="generator" content="{generator}">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<link rel="icon" href="data:,">\n'
        f"<title>{text(title)}</title>\n<style>{style}</style>{scripts}</head>\n"
        f"<body>{body}"
    )
    return b"".join([opening.encode(), data_element, b"</body></html>\n"])


def _scripts(modules: Mapping[str, str], body: str) -> str:
    """The page's scripts, under a second policy that lets no other script run.

    A browser enforces both policies. The first keeps scripts within the page. This one asks for a nonce,
    which imports inherit. The nonce is a hash of the body, so nothing in the body can state it.
    """
    imports = import_map(modules)
    nonce = sha256((imports + body).encode()).hexdigest()
    return (
        f"""\n<meta http-equiv="Content-Security-Policy" content="script-src 'nonce-{nonce}'">\n"""
        f'<script type="importmap" nonce="{nonce}">{imports}</script>\n'
        f'<script type="module" nonce="{nonce}">import "main";</script>'
    )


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
