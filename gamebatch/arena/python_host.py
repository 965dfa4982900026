"""Speaks the bot protocol for a Python file that has `choose(view, moves)`.

Usage: python_host.py FILE. It is a script, and imports nothing of gamebatch.
"""

import os
import random
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import orjson

OUT_OF_MEMORY = 97


def _load(path: str) -> Callable[[Any, Any], Any]:
    """The file runs afresh for each game, so that no game depends on which came before it."""
    module = sys.modules["gamebatch_bot"] = ModuleType("gamebatch_bot")
    module.__file__ = path
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec"), vars(module))
    if not callable(choose := getattr(module, "choose", None)):
        sys.exit(f"{os.path.basename(path)} has no function choose(view, moves)")
    return choose  # type: ignore[no-any-return]


def main(path: str) -> None:
    # The protocol keeps the pipes to itself: whatever the bot prints goes to standard error.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.argv = [path]
    sys.path.append(os.path.dirname(path))
    for line in requests:
        request = orjson.loads(line)
        if request["type"] == "start":
            random.seed(request["seed"])
            choose = _load(path)
            reply = orjson.dumps({"id": request["id"]})
        elif request["type"] == "move":
            move = choose(request["view"], request["moves"])
            try:
                reply = orjson.dumps({"id": request["id"], "move": move})
            except TypeError:
                reply = orjson.dumps({"id": request["id"], "move": f"a {type(move).__name__}"})
        else:
            continue
        replies.write(reply + b"\n")
        replies.flush()


if __name__ == "__main__":
    try:
        main(sys.argv[1])
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
