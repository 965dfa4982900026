"""Assembling a ruleset: an edition's packs and commands, and whatever is added to them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from gamebatch.documents.errors import Diagnostic, ScenarioError, file_error
from gamebatch.documents.report import Report
from gamebatch.documents.text import fold, show, suggestion_or_list
from gamebatch.games.gwentstone.actions import COMMANDS, RICH_QUERIES, SPELL_COMMANDS
from gamebatch.games.gwentstone.actions.base import EDITIONS, Action
from gamebatch.games.gwentstone.cards import combining
from gamebatch.games.gwentstone.cards.kinds import HELD_KINDS
from gamebatch.games.gwentstone.cards.pack_finding import PackNotFoundError, find_pack, shipped_pack
from gamebatch.games.gwentstone.cards.packs import Pack
from gamebatch.games.gwentstone.engine.pieces import CardType
from gamebatch.games.gwentstone.engine.ruleset import STANDARD, Ruleset
from gamebatch.kit import Options

if TYPE_CHECKING:
    from gamebatch.games.gwentstone.plugins.plugin import Plugin


def requested_ruleset(options: Options, edition: str, listed: Iterable[Pack] = ()) -> Ruleset:
    return extended(assemble("classic"), options, edition, listed)


def extended(base: Ruleset, options: Options, edition: str, listed: Iterable[Pack] = ()) -> Ruleset:
    """A ruleset in this edition, with the packs that a file lists, and what the options name."""
    if options.edition not in (None, *EDITIONS):
        raise file_error("edition", f'expected "lite", "classic" or None, found {show(options.edition)}')
    try:
        packs = [*base.packs, *listed, *map(find_pack, options.packs)]
    except PackNotFoundError as error:
        raise file_error("--pack", str(error)) from None
    distinct = [pack for at, pack in enumerate(packs) if not any(_same(pack, other) for other in packs[:at])]
    return assemble(
        edition, tuple(distinct), tuple(dict.fromkeys((*base.plugins, *load_plugins(options.plugins))))
    )


def _same(one: Pack, other: Pack) -> bool:
    return bool(one.document.value == other.document.value)


def load_plugins(references: Iterable[str]) -> tuple["Plugin", ...]:
    if not references:
        return ()
    from gamebatch.games.gwentstone.plugins.loader import load_plugin

    return tuple(dict.fromkeys(map(load_plugin, references)))


def in_edition(ruleset: Ruleset, edition: str) -> Ruleset:
    return assemble(edition, ruleset.packs, ruleset.plugins)


def assemble(edition: str, packs: tuple[Pack, ...] = (), plugins: tuple["Plugin", ...] = ()) -> Ruleset:
    return _assemble(edition, packs, plugins)


@lru_cache(maxsize=64)
def _assemble(edition: str, packs: tuple[Pack, ...], plugins: tuple["Plugin", ...]) -> Ruleset:
    parts = _Parts(edition)
    for pack in (shipped_pack("core"), shipped_pack(edition), *packs):
        parts.add_pack(pack)
    for plugin in plugins:
        parts.add_plugin(plugin)
    if any(card.kind in ("spell", "secret") for card in _added_cards(packs, plugins)):
        parts.add_commands(SPELL_COMMANDS)
    if any(card.is_rich for card in parts.cards.values()) or any(plugin.is_rich for plugin in plugins):
        parts.add_commands(RICH_QUERIES)
    for plugin in plugins:
        parts.add_checks(plugin)
    if any(pack.house_rules or any(card.replaces for card in pack.cards) for pack in packs):
        parts.apply_house_rules(packs)
    for pack in (*packs, *(pack for plugin in plugins for pack in plugin.packs)):
        parts.check_named_cards(pack)
    if parts.problems:
        raise ScenarioError(parts.problems)
    return Ruleset(edition, parts.cards, parts.commands, parts.counters, packs, plugins, parts.settings)


def _added_cards(packs: tuple[Pack, ...], plugins: tuple["Plugin", ...]) -> Sequence[CardType]:
    return [card for pack in packs for card in pack.cards] + [card for each in plugins for card in each.cards]


class _Parts:
    def __init__(self, edition: str) -> None:
        self.cards: dict[str, CardType] = {}
        self.commands: dict[str, type[Action]] = {
            name: cls for name, cls in COMMANDS.items() if edition in cls.editions
        }
        self.counters: dict[str, bool] = {}
        self.settings = STANDARD
        self.problems: list[Diagnostic] = []
        # Who has each name, by what it names and its spelling with case and spaces taken out.
        self._holders = {("command", fold(name)): "gamebatch" for name in COMMANDS}

    def _clash(self, what: str, name: str, holder: str) -> str | None:
        key = (what, fold(name))
        if key in self._holders:
            return f"the {what} name {show(name)} is already taken by {self._holders[key]}"
        self._holders[key] = holder
        return None

    def add_pack(self, pack: Pack) -> None:
        holder = "gamebatch" if pack.shipped else show(pack.document.name, 200)
        if clash := self._clash("pack", pack.name, holder):
            self.problems.append(pack.document.diagnostic(("name",), clash))
        card_holder = f"the pack {show(pack.name)}"
        for index, card in enumerate(pack.cards):
            if card.replaces:
                continue
            if clash := self._clash("card", card.name, card_holder):
                clash += '; rename this card, or give it "replaces": true'
                self.problems.append(pack.document.diagnostic(("cards", index, "name"), clash))
            self.cards[card.name] = card
        for kind, prevents_damage in pack.counters.items():
            # Packs may share a type of counter, if they agree on what it is.
            if self.counters.get(kind) != prevents_damage and (clash := self._clash("counter", kind, holder)):
                self.problems.append(pack.document.diagnostic(("counters", kind), clash))
            self.counters[kind] = prevents_damage

    def add_commands(self, found: Mapping[str, type[Action]]) -> None:
        """A plug-in that has a command of the same name keeps it."""
        self.commands |= {
            name: cls for name, cls in found.items() if ("command", fold(name)) not in self._holders
        }

    def add_plugin(self, plugin: "Plugin") -> None:
        holder = f"the plug-in {show(plugin.name)}"
        cards = [*plugin.cards, *plugin.sources]
        clashes = [self._clash("card", card.name, holder) for card in cards]
        clashes += [self._clash("command", cls.command, holder) for cls in plugin.commands]
        self.problems += [Diagnostic(plugin.reference, clash) for clash in clashes if clash]
        self.cards |= {card.name: card for card in cards}
        self.commands |= {cls.command: cls for cls in plugin.commands}
        self.counters = dict.fromkeys(plugin.counters, False) | self.counters

    def add_checks(self, plugin: "Plugin") -> None:
        from gamebatch.games.gwentstone.plugins.commands import add_check

        for check in plugin.checks:
            if problem := add_check(check, self.commands):
                self.problems.append(Diagnostic(plugin.reference, problem))

    def apply_house_rules(self, packs: Sequence[Pack]) -> None:
        """This comes after every card has been added, so that the order of packs does not matter."""
        # A pack serves both editions, so in lite too it may replace a classic card.
        known = {card.name: card for card in shipped_pack("classic").cards} | self.cards
        self.cards |= combining.replacements(packs, known, self.problems)
        self.settings = combining.combined_settings(packs, self.problems)
        self.cards |= combining.heroes_with_health(self.cards, self.settings.hero_health)
        for name in self.settings.commands_off:
            self.commands.pop(name, None)

    def check_named_cards(self, pack: Pack) -> None:
        report = Report(pack.document, find_duplicates=False)
        for kind, name, path in pack.named_cards:
            kinds = HELD_KINDS if kind == "card" else (kind,)
            if name not in self.cards or self.cards[name].kind not in kinds:
                known = (card.name for card in self.cards.values() if card.kind in kinds)
                report.error(path, f"unknown {kind} {show(name)}{suggestion_or_list(name, known)}")
        self.problems += report.errors
