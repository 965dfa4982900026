"""The markup, styles and scripts that a package keeps in its page/ folder."""

from importlib.resources import files


def page_asset(package: str, name: str) -> str:
    return (files(package) / "page" / name).read_text("utf-8")
