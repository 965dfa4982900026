"""Speaks the bot protocol for a Python file that has `choose(view, moves)`, or `choose(view, moves, events)`.

Usage: python_host.py FILE. It is a script, and imports nothing of gamebatch.
"""

import inspect
import os
import random
import sys
import traceback
from collections.abc import Callable
from types import ModuleType
from typing import Any

from gamebatch.documents.exact_json import dumps, loads

OUT_OF_MEMORY = 97


def _load(path: str) -> Callable[..., Any]:
    """The file and the modules beside it run afresh for each game, so that none depends on those before."""
    own = set()
    for name, loaded in list(sys.modules.items()):
        stem = os.path.join(os.path.dirname(path), package := name.partition(".")[0])
        file = str(getattr(getattr(loaded, "__spec__", None), "origin", ""))
        if file == f"{stem}.py" or (file.startswith(stem + os.sep) and file.endswith(".py")):
            own.add(package)
    for name in [name for name in sys.modules if name.partition(".")[0] in own]:
        del sys.modules[name]
    module = sys.modules["gamebatch_bot"] = ModuleType("gamebatch_bot")
    module.__file__ = path
    with open(path, "rb") as source:
        exec(compile(source.read(), path, "exec"), vars(module))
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
        request = loads(line)
        if request["type"] == "start":
            random.seed(request["seed"])
            choose, events = _load(path), []
            wants_events = "events" in inspect.signature(choose).parameters
            reply = dumps({"id": request["id"]})
        elif request["type"] == "move":
            events += request["events"]
            move = choose(
                request["view"], request["moves"], **({"events": events[:]} if wants_events else {})
            )
            try:
                reply = dumps({"id": request["id"], "move": move})
            except TypeError:
                reply = dumps({"id": request["id"], "move": f"a {type(move).__name__}"})
        else:
            continue
        replies.write(reply + b"\n")
        replies.flush()


if __name__ == "__main__":
    try:
        main(sys.argv[1])
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    except BaseException as error:
        # Only the bot's own frames, and an exit that its threads cannot hold up.
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename == __file__:
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        os._exit(1)
