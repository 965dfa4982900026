"""The recorder's work, apart from HTTP. It blocks, so it runs in a thread."""

import os
import re
from contextlib import suppress
from hashlib import sha256
from time import thread_time

import orjson

from gamebatch.documents.document import decode, output_chunks
from gamebatch.documents.editing import with_scenario
from gamebatch.documents.encoding import encoded_like, to_utf8
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.layout import scenario_text
from gamebatch.documents.records import Fields
from gamebatch.documents.shapes import whole_number
from gamebatch.documents.text import Json, show
from gamebatch.kit import Options
from gamebatch.kit.rules import KNOWN_FAILURE
from gamebatch.replay.headers import Headers
from gamebatch.replay.loop import replay
from gamebatch.replay.rules import find_game
from gamebatch.replay.settings import Settings, settings_for
from gamebatch.system.files import make_folder, read_bytes
from gamebatch.tools.server.boards import BoardPages
from gamebatch.tools.server.messages import RefusedError
from gamebatch.tools.server.recorder.drafts import Desk, Draft
from gamebatch.tools.server.recorder.edits import Cursor, edited
from gamebatch.tools.server.recorder.references import departures, what_saving_changes
from gamebatch.tools.server.recorder.showing import shown
from gamebatch.tools.server.recorder.suite_files import SuiteFiles, stamp_of, write_together
from gamebatch.tools.server.site import Site

_LAST_STEP = 2**31 - 1
_KEPT_KITS = 8


class Recorder:
    def __init__(self, site: Site) -> None:
        self.files = SuiteFiles(site.given)
        self._site = site
        self._game = find_game(site.options.rules)
        self._headers: Headers = site.game.web_app().headers(site.options) or Headers(site.game, site.options)
        # By the description of a variant.
        self._kits: dict[bytes, dict[str, Json]] = {}

    def show(self, request: Fields, is_owner: bool) -> Json:
        """The scenario after the request's edit, if it has one. With no text it is a new one."""
        desk = self._owner_desk(self.files.path_of(request.get("file"))) if is_owner else self._guest_desk()

        def read(text: str) -> Draft:
            self._admit(text, is_owner)
            return Draft(text, desk)

        draft = read(request["text"] if "text" in request else self._blank(desk, is_owner))
        at = Cursor(request["game"], request["step"]).within(draft)
        if "edit" in request:
            draft, at = edited(draft, at, request["edit"], read)
        return self._answer(draft, at, request, is_in_suite=is_owner and "file" in request)

    def open(self, request: Fields) -> Json:
        file, names = request["file"], self.files.names()
        if file not in names:
            raise RefusedError(404, f"The suite has no scenario {show(file)}.")
        desk = self._owner_desk(self.files.path_of(file))
        if os.path.isfile(desk.path) and os.path.getsize(desk.path) > self._site.limits.opened_bytes:
            raise RefusedError(413, f"{file} is too large for the recorder. `gamebatch view` shows it.")
        # Taken first, so that a change during the reading counts as one.
        stamp = stamp_of(desk.path)
        content = to_utf8(desk.path, read_bytes(desk.path))
        value = decode(desk.path, content).value
        # It is read as it stands first, so that an error names a line of the file.
        flagged = desk._replace(options=self._headers.flags_for(value, desk.settings))
        original = Draft(content.decode(), flagged)
        self._headers.write_flags(value, desk.settings, os.path.dirname(desk.path))
        text = with_scenario(original.text, value)
        note = self._headers.flags_note if value != original.value else None
        if len(text.encode()) > self._site.limits.owner_scenario_bytes:
            text, note = scenario_text(value), "This file is long, so saving it will lay it out more tightly."
        self._admit(text, is_owner=True)
        draft = Draft(text, desk)
        at = Cursor(0, _LAST_STEP).within(draft)
        opened = {"file": file, "name": names[file], "note": note, "stamp": stamp}
        return self._answer(draft, at, request, is_in_suite=True) | opened

    def save(self, request: Fields) -> Json:
        """Writes nothing, and asks, if there are files that the request does not say to replace."""
        case = self.files.case_for(request["name"])
        text, old_path = request["text"], self.files.path_of(request.get("file"))
        self._admit(text, is_owner=True)
        draft = Draft(text, self._owner_desk(old_path))
        _require_passing(draft)
        has_reference = draft.scenario.needs_reference or os.path.lexists(case.reference)
        # What a known failure gives today is not what it should give.
        has_reference &= not draft.value.get(KNOWN_FAILURE)
        paths = [case.input, case.reference] if has_reference else [case.input]
        existing = [self.files.file_of(path) for path in paths if os.path.lexists(path)]
        is_own = os.path.abspath(case.input) == old_path
        if is_own and stamp_of(old_path) not in (None, request.get("stamp")):
            advice = "Save under another name to keep both versions."
            raise RefusedError(409, f"Not saved: {existing[0]} has changed since you opened it. {advice}")
        if not set(existing) <= set(request["replace"]):
            if is_own:
                question = f"Save your changes to {existing[0]}? {what_saving_changes(draft, case)}"
            else:
                question = (
                    f"{show(case.name)} is another test. Replace it, and lose {' and '.join(existing)}?"
                )
            return {"existing": existing, "question": question, "isOwn": is_own}
        if os.path.dirname(old_path) != os.path.dirname(case.input):
            # A relative path cannot start from a folder that is missing.
            make_folder(os.path.dirname(case.input))
            draft = self._moved(draft, case.input)
            _require_passing(draft)
        contents = {case.input: _as_saved(draft.text, old_path)}
        if has_reference:
            contents[case.reference] = b"".join(output_chunks(replay(draft.scenario)))
        write_together(contents)
        files = list(map(self.files.file_of, contents))
        return {"saved": files, "file": files[0], "text": draft.text, "stamp": stamp_of(case.input)}

    def _moved(self, draft: Draft, path: str) -> Draft:
        value = self._headers.moved(draft.scenario, draft.desk.path, path)
        if type(schema := value.get("$schema")) is str and not re.match(r"[/\\]|\w+:", schema):
            file = os.path.join(os.path.dirname(draft.desk.path), schema.replace("\\", "/"))
            value["$schema"] = os.path.relpath(file, os.path.dirname(path)).replace(os.sep, "/")
        return Draft(with_scenario(draft.text, value), self._owner_desk(path))

    def _owner_desk(self, path: str) -> Desk:
        seconds = self._site.limits.owner_seconds
        return self._desk(path, self._headers.owner_options, settings_for(path), seconds)

    def _guest_desk(self) -> Desk:
        seconds = self._site.limits.guest_seconds
        return self._desk("scenario.json", self._headers.guest_options, Settings(), seconds)

    def _desk(self, path: str, options: Options, settings: Settings, seconds: float) -> Desk:
        return Desk(path, options, settings, self._game, self._site.options.rules, thread_time() + seconds)

    def _blank(self, desk: Desk, is_owner: bool) -> str:
        game, header = self._headers.blank(desk.settings, os.path.dirname(desk.path), is_owner)
        return scenario_text(header | {"games": [game.web_app().author().blank_game()]})

    def _admit(self, text: str, is_owner: bool) -> None:
        """Refuse what is too much, before any of it is built."""
        limits, content = self._site.limits, text.encode()
        most_bytes = limits.owner_scenario_bytes if is_owner else limits.guest_scenario_bytes
        if len(content) > most_bytes:
            raise RefusedError(413, f"The recorder takes a scenario of {most_bytes:,} bytes at the most.")
        value = decode("scenario.json", content).value
        most_items = limits.owner_items if is_owner else limits.guest_items
        if _items(value) > most_items:
            raise RefusedError(413, f"The recorder takes {most_items:,} cards and other items at the most.")
        if not is_owner and self._headers.names_files(value):
            raise RefusedError(403, self._headers.files_refusal)

    def _answer(self, draft: Draft, at: Cursor, request: Fields, is_in_suite: bool) -> dict[str, Json]:
        kit, path = self._kit(draft), draft.desk.path
        departed = []
        if is_in_suite and (case := self.files.case_at(path)):
            # A draft that cannot be played to its end shows that first.
            with suppress(ScenarioError):
                departed = departures(draft, case)
        answer = shown(draft, at, departed) | {"stampNow": stamp_of(path) if is_in_suite else None}
        return answer | ({} if kit["key"] == request.get("kit") else {"kit": kit})

    def _kit(self, draft: Draft) -> dict[str, Json]:
        """What the page needs once for each ruleset."""
        variant = orjson.dumps(draft.app.description())
        if variant not in self._kits:
            boards = BoardPages(draft.app, self._site.skin)
            kit = {"art": boards.art, "palette": draft.author.palette(), "rules": boards.rules}
            self._kits = dict(list(self._kits.items())[-_KEPT_KITS:])
            self._kits[variant] = kit | {"key": sha256(orjson.dumps(kit)).hexdigest()}
        return self._kits[variant]


def _as_saved(text: str, origin: str) -> bytes:
    """In the encoding of the file that it came from, and with its line ends, which a browser loses."""
    old = read_bytes(origin) if os.path.isfile(origin) else b"{}"
    if "\r" not in text and b"\r\n" in to_utf8(origin, old):
        text = text.replace("\n", "\r\n")
    return encoded_like(old, text.encode())


def _require_passing(draft: Draft) -> None:
    if draft.value.get(KNOWN_FAILURE):
        return
    for game, steps in enumerate(draft.games):
        for number, played in enumerate(steps):
            if played.problems:
                raise RefusedError(
                    400, f"Not saved: step {number} of game {game} fails: {played.problems[0]}"
                )


def _items(value: Json) -> int:
    """The items of all lists, each as often as its "count" says. A command is one."""
    if type(value) is list:
        return sum(1 + _items(item) for item in value)
    if type(value) is not dict:
        return 0
    copies = max(whole_number(value.get("count")) or 1, 1)
    return copies * (1 + sum(_items(item) for key, item in value.items() if key != "expect")) - 1
