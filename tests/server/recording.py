"""Uses the recorder over HTTP, as its page does."""

import json


class Tab:
    def __init__(self, visitor):
        self.visitor = visitor
        self.file = self.stamp = None
        self.view = {}
        self.kit = {}

    def _take(self, answer):
        assert answer.status == 200, answer.content
        self.view = answer.json
        self.kit = self.view.get("kit", self.kit)
        return self

    def ask(self, **fields):
        place = {key: self.view.get(key) for key in ("text", "game", "step")}
        request = place | {"file": self.file, "kit": self.kit.get("key")} | fields
        return self.visitor.post("/api/record/show", request)

    def show(self, **fields):
        return self._take(self.ask(**fields))

    def open(self, file):
        self.file = file
        self._take(self.visitor.post("/api/record/open", {"file": file, "kit": self.kit.get("key")}))
        self.stamp = self.view["stamp"]
        return self

    def edit(self, kind, value=None):
        return self.show(edit={"kind": kind, "value": value})

    def arrange(self, do, **change):
        return self.edit("arrange", {"do": do, **change})

    def move(self, action, source="", target=""):
        return self.edit("move", {"action": action, "from": source, "to": target})

    def save(self, name, replace=()):
        request = {"text": self.view["text"], "file": self.file, "name": name, "replace": replace}
        return self.visitor.post("/api/record/save", request | {"stamp": self.stamp})

    @property
    def scenario(self):
        return json.loads(self.view["text"])

    @property
    def game(self):
        return self.scenario["games"][self.view["game"]]
