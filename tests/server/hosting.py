"""A real server in its own process, and visitors who speak HTTP and WebSocket to it."""

import http.client
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.support import GAMEBATCH

_WITH_LIMITS = """
from gamebatch.cli import main
from gamebatch.tools.server.limits import Limits
Limits.__new__.__defaults__ = Limits(**{})
main()
"""


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    content: bytes

    @property
    def json(self):
        return json.loads(self.content)


class Server:
    def __init__(self, folder, *arguments, **limits):
        self.limits = limits
        self.folder = Path(folder)
        self.data = self.folder / "data"
        self.arguments = list(map(str, arguments))
        self.log = self.folder / "server.log"
        self.port = 0
        self.start()

    def start(self):
        """Started again, it keeps its port and its data."""
        flags = ["--no-open", "--port", str(self.port), "--data", str(self.data)]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*self._program(), "serve", *flags, *self.arguments],
                cwd=self.folder,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self.announcement = self.process.stdout.readline()
        found = re.search(r"http://[\d.]+:(\d+)", self.announcement)
        assert found, self.log.read_text()
        self.port = int(found[1])
        self.url = f"http://127.0.0.1:{self.port}"
        self.owner_path = re.search(r"/owner/\w+", self.process.stdout.readline())[0]

    def _program(self):
        return [sys.executable, "-c", _WITH_LIMITS.format(self.limits)] if self.limits else GAMEBATCH

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def visitor(self):
        return Client(self)

    def owner(self):
        client = Client(self)
        client.get(self.owner_path)
        return client


class Client:
    """Keeps cookies, as one browser would."""

    def __init__(self, server):
        self.server = server
        self.cookies = {}

    def request(self, method, path, body=None, headers=None):
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        connection = http.client.HTTPConnection("127.0.0.1", self.server.port, timeout=60)
        try:
            connection.request(method, path, content, self._headers() | (headers or {}))
            response = connection.getresponse()
            answer = Answer(response.status, response.headers, response.read())
        finally:
            connection.close()
        for cookie in answer.headers.get_all("Set-Cookie", []):
            name, value = cookie.split(";")[0].split("=")
            self.cookies[name] = value
        return answer

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, body, **options):
        return self.request("POST", path, body, **options)

    def socket(self, path, **options):
        from websockets.sync.client import connect

        address = f"ws://127.0.0.1:{self.server.port}{path}"
        return connect(address, additional_headers=self._headers(), proxy=None, max_size=None, **options)

    def _headers(self):
        return {"Cookie": "; ".join(map("=".join, self.cookies.items()))} if self.cookies else {}
