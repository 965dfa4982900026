"""The command lines whose exit codes and reports make.py records."""

import re

from observing import PATIENT


def calls():
    """Command lines, each with the reports to read afterwards."""
    engine = ["--engine", "PYTHON empty_engine.py {input}", "--timeout", "120"]
    plain = """
        --version; nonsense; run; run good/input/a.json --nonsense
        run good/input/a.json; run good/input --out out; run good/input/a.json --edition classic --max-size 4G
        run refused.json; run refused.json --fail-on-refusal; run unmet.json; run broken/input/a.json
        run absent.json; run doubtful.json; run doubtful.json --strict; run refused.json -o refused.json
        check good; check good --strict -k A -j 2; check good -k other; check wrong; check new; check broken
        check new --update; check good --results good/result; check wrong --results good/result; check absent
        diff good/ref/ref_a.json good/result/out_a.json; diff good/ref/ref_a.json wrong/ref/ref_a.json
        diff good/ref/ref_a.json broken/input/a.json; init fresh; validate good/input probes.pack.json
        validate unmet.json; validate doubtful.json; validate doubtful.json --strict; validate broken/input
        explain unmet.json --game 0 --step 0; explain unmet.json --game 9; export broken/input/a.json
        schema; schema pack -o pack.schema.json; schema --out actions; cards; cards --pack absent.json
        generate --out suite --edition lite --files 1 --games 1 --seed 1 --open-rules --force
        coverage good; tournament random --out cup; tournament random greedy --games 3 --out cup
    """
    for line in re.split(r"[;\n]", plain.strip()):
        yield line.split(), []
    reporting = {
        "run good/input/a.json -o out.json": "out.json",
        "run good/input/a.json refused.json --out out": "out/out_a.json out/out_refused.json",
        "export good/input/a.json": "-",
        "view good/input/a.json -o page.html --game 0": "page.html",
        "check good --json --junit junit.xml": "- junit.xml",
        "check wrong --json --junit junit.xml --html pages": "- junit.xml pages/index.html",
        "check broken --json --junit junit.xml": "- junit.xml",
        "coverage good --json": "-",
        "cards --json --pack expansion --plugin house_rules.py": "-",
    }
    for line, reports in reporting.items():
        yield line.split(), reports.split()
    yield ["check", "good", "--json", *engine], ["-"]
    yield ["shrink", "good/input/a.json", "-o", "small.json", "--max-runs", "3", *engine], ["small.json"]
    words = ["tournament", "random", "greedy", "crasher.py", "--games", "2", "--rounds", "5", "--out", "cup"]
    yield [*words, *PATIENT], ["cup/leaderboard.json", "cup/results.jsonl", "cup/index.html"]
    words = ["balance", "good/input/a.json", "--bot", "random", "--games", "40", "--json", "--out", "report"]
    yield [*words, *PATIENT], ["-", "report/balance.json", "report/balance.html"]


def calls_since_e9e179a():
    """The same, for the commands and flags that release e9e179a added."""
    plain = """
        rules; rules --pack arcana -o rules.md; rules --rules boats; schema --rules boats; cards --pack arcana
        solve good/input/a.json; solve good/input/a.json --expect yes; solve broken/input/a.json
        invariants --rules boats --games 1; export good --out plain; export wrong --out plain
        init fleet --rules boats; generate --out week --graded --only start
        check good --rules none --results good/result --decimals 2; run good/input/a.json --rules boats
    """
    for line in re.split(r"[;\n]", plain.strip()):
        yield line.split(), []
    yield ["solve", "good/input/a.json", "--json"], ["-"]
