"""Later code may add keys to what a release wrote, and may change nothing else but the words of a prompt."""

import re

# The suite setting that the changelog gives for references of earlier releases.
NEW_PROMPTS = 'ignore = ["$..prompt"]\n'


def assert_keeps(stored, now, path="$"):
    if isinstance(stored, dict) and isinstance(now, dict):
        for key, value in stored.items():
            assert key in now, f"{path}.{key} is gone"
            if key != "prompt":
                assert_keeps(value, now[key], f"{path}.{key}")
    elif isinstance(stored, list) and isinstance(now, list):
        for index, (before, after) in enumerate(zip(stored, now, strict=False)):
            assert_keeps(before, after, f"{path}[{index}]")
        assert len(now) == len(stored), f"{path} had {len(stored)} items, and now has {len(now)}"
    else:
        assert (type(now), now) == (type(stored), stored), f"{path} was {stored!r}, and is now {now!r}"


def without_prompts(text):
    return re.sub(r'"prompt": ".*"', '"prompt"', text)
