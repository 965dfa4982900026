"""The first keys of a recorded scenario: its edition and packs, from the server's flags or its suite."""

import os

from gamebatch.documents.text import Json, fold
from gamebatch.games.gwentstone.cards.pack_finding import OPT_IN_PACKS, pack_list
from gamebatch.games.gwentstone.rules import GwentStone
from gamebatch.games.gwentstone.scenarios.layout import FORMAT_VERSION
from gamebatch.games.gwentstone.web import gwentstone
from gamebatch.games.gwentstone.web.arranging import pack_reference
from gamebatch.kit import Options, Scenario
from gamebatch.replay.headers import Headers
from gamebatch.replay.loading import with_settings
from gamebatch.replay.settings import Settings, settings_for


class GwentStoneHeaders(Headers):
    """A saved test must play as `gamebatch check` will, so the server's flags are written into it."""

    flags_note = "The server's --edition or --pack is now in the scenario."
    files_refusal = "Only the owner can name a pack's file. Others can name a shipped pack."

    def __init__(self, game: GwentStone, flags: Options) -> None:
        super().__init__(game, flags)
        self.owner_options = Options(plugins=flags.plugins)
        self.guest_options = flags._replace(edition=None)

    def flags_for(self, scenario: Json, suite: Settings) -> Options:
        """The server's packs are added to those that the scenario gets from its suite."""
        if self.flags.packs and type(scenario) is dict and scenario.get("packs") is None:
            return self.flags._replace(packs=(*suite.variant.get("packs", ()), *self.flags.packs))
        return self.flags

    def write_flags(self, scenario: Json, suite: Settings, folder: str) -> None:
        flags = self.flags_for(scenario, suite)
        if flags.edition:
            scenario["edition"] = flags.edition
        if flags.packs:
            own = scenario.get("packs") or []
            known = set(map(pack_reference, own))
            added = pack_list(gwentstone().with_options(Options(packs=flags.packs)).ruleset.packs, folder)
            scenario["packs"] = own + [each for each in added if each not in known]
            scenario["games"] = scenario.pop("games", [])

    def blank(self, suite: Settings, folder: str, is_owner: bool) -> tuple[GwentStone, dict[str, Json]]:
        scenario: dict[str, Json] = {}
        if suite.rules not in (None, fold(GwentStone.name)):
            scenario["rules"] = fold(GwentStone.name)
        game = gwentstone().with_options(
            with_settings(self.flags_for(scenario, suite)._replace(rules=GwentStone.name), suite)
        )
        header = game.presenter().saved_header(folder)
        if "packs" in header:
            # Its suite may ask for an older one, whose random picks are not fair.
            scenario["formatVersion"] = FORMAT_VERSION
        if "rules" in scenario or "edition" not in suite.variant:
            scenario["edition"] = header["edition"]
        if is_owner:
            self.write_flags(scenario, suite, folder)
        elif "packs" in header and not self.names_files(header):
            scenario["packs"] = header["packs"]
        return game, scenario

    def moved(self, scenario: Scenario[Json, Json], old_path: str, new_path: str) -> Json:
        written, old_folder = scenario.document.value, os.path.dirname(old_path)
        old, new = settings_for(old_path), settings_for(new_path)
        if _played_by(old) != _played_by(new):
            header = scenario.rules.presenter().saved_header(old_folder)
            if "packs" in new.variant:
                header.setdefault("packs", [])
            if new.rules:
                header["rules"] = fold(GwentStone.name)
            if old.scenario_version != new.scenario_version:
                header["formatVersion"] = old.scenario_version or FORMAT_VERSION
            written = header | written
        for index, pack in enumerate(written.get("packs") or []):
            if (reference := pack_reference(pack)) not in OPT_IN_PACKS:
                file = os.path.realpath(os.path.join(old_folder, reference.replace("\\", "/")))
                path = os.path.relpath(file, os.path.realpath(os.path.dirname(new_path))).replace(os.sep, "/")
                written["packs"][index] = path if type(pack) is str else pack | {"path": path}
        return written

    def names_files(self, scenario: Json) -> bool:
        packs = scenario.get("packs") if type(scenario) is dict else None
        return type(packs) is list and any(pack not in OPT_IN_PACKS for pack in packs)


def _played_by(settings: Settings) -> tuple[object, ...]:
    return settings.rules, settings.variant, settings.scenario_version
