"""The markup, styles and scripts that a package keeps in its page/ folder."""

from importlib.resources import files


def page_assets(package: str, *names: str) -> str:
    return "\n".join((files(package) / "page" / name).read_text("utf-8") for name in names)
