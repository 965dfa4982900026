"""A program that speaks the bot protocol, and appends each request to the file that it is given."""

import json
import sys

with open(sys.argv[1], "a", encoding="utf-8", buffering=1) as log:
    for line in sys.stdin.buffer:
        request = json.loads(line)
        print(json.dumps(request), file=log)
        if request["type"] == "start":
            print(json.dumps({"id": request["id"]}), flush=True)
        if request["type"] == "move":
            print(json.dumps({"id": request["id"], "move": request["moves"][0]}), flush=True)
