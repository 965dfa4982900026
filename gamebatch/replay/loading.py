"""From a file to a scenario, for the commands and the API."""

from gamebatch.documents.document import Document
from gamebatch.documents.errors import ScenarioError, file_error
from gamebatch.documents.report import Problems
from gamebatch.documents.text import fold
from gamebatch.kit.options import Options
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.deserializer import UnsoundError, read_scenario
from gamebatch.replay.loop import settle
from gamebatch.replay.rules import DEFAULT_RULES, NEEDS_GAME, built_in_names, has_no_game
from gamebatch.replay.settings import Settings, settings_for
from gamebatch.system.files import load, name_of
from gamebatch.system.large_files import decode_content, open_content, read_whole


def with_settings(options: Options, settings: Settings, document: Document | None = None) -> Options:
    """The options, with a suite's settings wherever neither a flag nor the document's own key decides."""
    if settings.scenario_version:
        options = options._replace(scenario_version=settings.scenario_version)
    if settings.document is None:
        return options
    written = document.value if document and type(document.value) is dict else {}
    # Another assignment's input may mean anything by "rules".
    own_rules = written.get("rules") if fold(str(written.get("rules"))) in built_in_names() else None
    rules = options.rules or own_rules or settings.rules
    options = options._replace(rules=rules, **settings.leeway.to_json() | options.leeway.to_json())
    if fold(rules or DEFAULT_RULES) != (settings.rules or DEFAULT_RULES):
        # The variant is one of the suite's game.
        return options
    inherited = {key: value for key, value in settings.variant.items() if written.get(key) is None}
    return options.with_variant(inherited | options.variant())


def load_input(path: str, options: Options) -> tuple[Document, Options]:
    """A file, and the options with which its suite has it read."""
    settings = settings_for(path)
    document = load(path, options.max_bytes)
    return document, with_settings(options, settings, document)


def open_input(path: str, options: Options) -> tuple[Document, Options]:
    """Like `load_input`, but the games of a large file stay in it."""
    settings = settings_for(path)
    content = open_content(path, options.max_bytes)
    if has_no_game(with_settings(options, settings)):
        # Opaque JSON may mean anything by "games", so it is held whole.
        content = read_whole(content, options.max_bytes)
    document = decode_content(name_of(path), content, "games", options.max_bytes)
    return document, with_settings(options, settings, document)


def require_game(path: str, options: Options) -> None:
    """Raise ScenarioError if the options of this file give it no game, at the place that says so."""
    if has_no_game(options):
        settings = settings_for(path)
        if settings.document and settings.rules == options.rules:
            raise settings.document.error(("rules",), NEEDS_GAME)
        raise file_error("--rules", NEEDS_GAME)


def read_or_explain(document: Document, options: Options) -> AnyScenario:
    """Read a scenario. If it has errors, its sound part is played, to report unmatched names too."""
    try:
        return read_scenario(document, options)
    except UnsoundError as unsound:
        report, readable = unsound.report, unsound.scenario
    try:
        settle(readable)
    except UnsoundError as unplayable:
        report.add(Problems(unplayable.report.errors))
    raise ScenarioError(report.in_file_order())


def read_settled(document: Document, options: Options) -> AnyScenario:
    return settle(read_or_explain(document, options))


def load_scenario(path: str, options: Options) -> AnyScenario:
    """A file's scenario, which may still need settling."""
    document, options = load_input(path, options)
    require_game(path, options)
    return read_or_explain(document, options)


def load_settled(path: str, options: Options) -> AnyScenario:
    return settle(load_scenario(path, options))
