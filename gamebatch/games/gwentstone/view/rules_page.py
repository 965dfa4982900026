"""The rules as a ruleset has them. Their wording has one source, docs/rules.md, which is filled in here."""

import json
import os
import re
from collections.abc import Iterator

from gamebatch.documents.markdown import code, row, table, text
from gamebatch.documents.text import plural
from gamebatch.games.gwentstone.actions import COMMANDS
from gamebatch.games.gwentstone.engine.pieces import CardType
from gamebatch.games.gwentstone.engine.rules import ENDINGS
from gamebatch.games.gwentstone.engine.ruleset import STANDARD, Ruleset, Settings
from gamebatch.games.gwentstone.testing.reachable import reachable
from gamebatch.games.gwentstone.view.rules_text import rules_text
from gamebatch.system.files import shipped_path

# A table's row: its rule's number, and its other cells.
_ROW = re.compile(r"^\| (\d+(?:\.\d+)+) \| (.*) \|\n", re.MULTILINE)
_EMPTY_TABLE = re.compile(r"^(?:[^\n|]+:\n\n)?\|.*\n\|[-| ]+\n(?!\|)\n?", re.MULTILINE)
_CLASSIC_RULES = ("4.11", "4.12", "4.13", "5.1.1", "5.6", "6.2")


def written_page() -> str:
    with open(shipped_path("_rules.md", os.path.join("docs", "rules.md")), encoding="utf-8") as file:
        return file.read()


def rules_page(ruleset: Ruleset) -> str:
    # A page that is handed out has no other pages beside it.
    page = re.sub(r"\[([^\]]+)\]\([\w-]+\.md[^)]*\)", r"\1", written_page())
    page = _without_unused_parts(page, ruleset)
    for usual, changed in changed_phrases(ruleset.settings):
        page = phrase(usual).sub(changed, page)
    page = _with_check_order(page, ruleset)
    page = page.replace("\n## 1. ", f"\n{_this_game(ruleset)}\n\n## 1. ", 1)
    # The packs' own words go in last, so that nothing above takes them for the page's.
    page = _ROW.sub(lambda found: _reworded_row(found, ruleset), _with_endings(page, ruleset))
    return "\n\n".join([page.rstrip(), *_additions(ruleset)]) + "\n"


def phrase(words: str) -> re.Pattern[str]:
    """These words, wherever the page breaks its lines."""
    return re.compile(r"\s+".join(map(re.escape, words.split())))


def changed_phrases(settings: Settings) -> Iterator[tuple[str, str]]:
    """What the page says of each number that the house rules change, and what it should say."""
    if settings.row_size != STANDARD.row_size:
        yield "five minions", plural(settings.row_size, "minion")
        yield "(0 to 4, from the left)", f"(0 to {settings.row_size - 1}, from the left)"
    if settings.hero_health != STANDARD.hero_health:
        yield "each hero has 30 health", f"each hero has {settings.hero_health} health"
    if settings.opening_hand:
        drawn = plural(settings.opening_hand, "card")
        yield "0 mana and an empty hand", f"0 mana and draws {drawn} from the top of their deck"
    if settings.max_round_mana != STANDARD.max_round_mana:
        yield "never more than 10", f"never more than {settings.max_round_mana}"
    if settings.cards_per_round != STANDARD.cards_per_round:
        count = settings.cards_per_round
        moves = f"moves the top {count} cards of their deck, one at a time, to the end of their hand"
        yield "moves the top card of their deck to the end of their hand", moves if count else "draws no card"
    if settings.buffs_absorb_damage:
        yield (
            "the minion loses that much health. A damaged minion can die of that.",
            "the minion loses that much damage (10.14) and that much health. Damage comes off buffs first.",
        )
    if settings.max_mana is not None or settings.hand_limit is not None:
        mana, hand = "mana has no upper limit", "Hands have no upper limit"
        if settings.max_mana is not None:
            mana = f"a player never holds more than {settings.max_mana}: the rest is lost"
        if settings.hand_limit is not None:
            most = plural(settings.hand_limit, "card")
            hand = f"A hand holds at most {most}, and a card that would go to a full hand is discarded"
        yield "neither mana nor hands have an upper limit", f"{mana}. {hand}"


def _unused_rules(ruleset: Ruleset) -> list[str]:
    """The rules that cannot matter in this game. Each stands also for those numbered below it."""
    game = reachable(ruleset)
    unused = list(_CLASSIC_RULES) if ruleset.edition == "lite" else []
    if not game.asks:
        unused += ["5.0.6", "5.7", "6.10"]
    if not any(move.rule == "5.8" for move in game.moves.values()):
        unused.append("5.8")
    unused += [rule for rule in ("5.9.1", "5.9.2", "5.9.3") if not game.can_fail("", rule)]
    if not reachable(ruleset).added:
        unused.append("9")
    if not ruleset.is_rich:
        unused += ["5.9", "10"]
    if not any(card.uses_section_11 for card in ruleset.cards.values()):
        unused.append("11")
    # A command that is turned off is not among the ruleset's.
    kept = {cls.rule for cls in ruleset.commands.values()}
    return unused + [cls.rule for cls in COMMANDS.values() if cls.rule and cls.rule not in kept]


def _picks_at_random(ruleset: Ruleset) -> bool:
    records = json.dumps([dict(card.record) for card in reachable(ruleset).added], default=str)
    return bool(ruleset.plugins) or '"random":' in records or '"to": "deck"' in records


def _without_unused_parts(page: str, ruleset: Ruleset) -> str:
    unused = tuple(f"{rule}." for rule in _unused_rules(ruleset))
    picks = _picks_at_random(ruleset)
    if not picks:
        unused += ("9.6.",)

    def is_used(rule: str) -> bool:
        return not f"{rule}.".startswith(unused)

    def paragraph_is_used(paragraph: str) -> bool:
        number = re.match(r"\*\*([\d.]+)\*\*", paragraph)
        return number is None or is_used(number[1])

    kept, chapter = [], "0"
    for part in re.split(r"^(?=###? )", page, flags=re.MULTILINE):
        if number := re.match(r"## (\d+)\.", part):
            chapter = number[1]
        rules = [found[1] for found in _ROW.finditer(part)] + re.findall(
            r"^\*\*([\d.]+)\*\*", part, re.MULTILINE
        )
        is_needed = is_used(chapter) and (number or not rules or any(map(is_used, rules)))
        if is_needed and (picks or not part.startswith("### Random picks")):
            shorter = _ROW.sub(lambda found: found[0] if is_used(found[1]) else "", part)
            paragraphs = _EMPTY_TABLE.sub("", shorter).rstrip().split("\n\n")
            kept.append("\n\n".join(filter(paragraph_is_used, paragraphs)))
    return "\n\n".join(kept) + "\n"


def _with_check_order(page: str, ruleset: Ruleset) -> str:
    """A command's own table is put in order. A sentence gives the whole order, since tables share checks."""
    sentences = []
    on_page = {found[1] for found in _ROW.finditer(page)}
    for command, whole_order in ruleset.settings.check_order.items():
        if command not in ruleset.commands:
            continue
        order = [rule for rule in whole_order if rule in on_page]
        sentences.append(f"In this game `{command}` makes its checks in this order: {', '.join(order)}.\n\n")
        # The three commands that cast share one table.
        if ruleset.commands[command].rule != "5.8":
            page = _with_rows_in_order(
                page, [rule for rule in order if not rule.startswith(("5.0.", "5.9."))]
            )
    heading = "### Checks before all others"
    return page.replace(heading, "".join(sentences) + heading, 1)


def _with_rows_in_order(page: str, order: list[str]) -> str:
    rows = {found[1]: found[0] for found in _ROW.finditer(page)}
    ordered = (rows[rule] for rule in order)
    return _ROW.sub(lambda found: next(ordered) if found[1] in order else found[0], page)


def _with_endings(page: str, ruleset: Ruleset) -> str:
    worded = {json.dumps(usual): ruleset.endings[winner] for winner, (_, usual) in ENDINGS.items()}
    return re.sub(
        "|".join(map(re.escape, worded)), lambda found: json.dumps(worded[found[0]], ensure_ascii=False), page
    )


def _reworded_row(found: re.Match[str], ruleset: Ruleset) -> str:
    rule, cells = found[1], found[2].split(" | ")
    if rule in ruleset.refusals and rule in ruleset.settings.messages:
        return row([rule, *cells[:-1], code(ruleset.refusals[rule].message)]) + "\n"
    if not rule.startswith("4."):
        return found[0]
    added = {card.name for card in reachable(ruleset).added}
    names = cells[0].split(", ")
    replaced = ", ".join(name for name in names if name in added)
    usual = ", ".join(name for name in names if name not in added)
    rows = [[rule, usual, *cells[1:]]] if usual else []
    if replaced:
        rows.append([rule, replaced, "", "Replaced: see [the cards of this game](#the-cards-of-this-game)."])
    return "".join(row(cells) + "\n" for cells in rows)


def _this_game(ruleset: Ruleset) -> str:
    sentences = [f"This game is played in the {ruleset.edition} edition."]
    if names := [text(source.name) for source in (*ruleset.packs, *ruleset.plugins)]:
        sentences.append(f"The rules below include the changes and the cards of: {', '.join(names)}.")
    if off := sorted(ruleset.settings.commands_off):
        sentences.append(f"These commands are turned off: {', '.join(map(code, off))}.")
    return " ".join(sentences)


def _additions(ruleset: Ruleset) -> Iterator[str]:
    if cards := reachable(ruleset).added:
        yield "## The cards of this game"
        yield "These come with those of section 4. A scenario may give a card other mana, attack and health."
        heading = ("name", "kind", "mana", "attack", "health", "what it does")
        yield table(heading, (_card_cells(card, ruleset) for card in cards))
    if commands := [cls for plugin in ruleset.plugins for cls in plugin.commands]:
        yield "## The commands of plug-ins"
        rows = ([code(cls.command), text(" ".join((cls.__doc__ or "").split()))] for cls in commands)
        yield table(("command", "what it does"), rows)


def _card_cells(card: CardType, ruleset: Ruleset) -> list[str]:
    kind = f"{'front' if card.front else 'back'} row minion" if card.is_minion else card.kind
    traits = [kind, *(["token"] if card.is_token and card.kind != "rule" else []), *sorted(card.tags)]
    stats = [str(card.defaults.attack), str(card.defaults.health)] if card.is_minion else ["", ""]
    words = rules_text(card, ruleset) or "Nothing special."
    return [
        text(card.name),
        text(", ".join(traits)),
        "" if card.kind == "rule" else str(card.defaults.mana),
        *stats,
        text(words),
    ]
