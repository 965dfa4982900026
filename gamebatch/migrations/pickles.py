"""Pickles of earlier releases name modules that have moved. This importer stands in for those modules."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

_GAME = "gamebatch.games.gwentstone"
# Each old module, and the one that has its classes now.
_MOVED = {
    "gamebatch.actions": f"{_GAME}.actions",
    "gamebatch.actions.choices": f"{_GAME}.actions.choices",
    "gamebatch.actions.moves": f"{_GAME}.actions.moves",
    "gamebatch.engine": "gamebatch.kit",
    "gamebatch.engine.rules": "gamebatch.kit",
    "gamebatch.plugin._loading": "gamebatch.migrations.plugin_pickles",
    f"{_GAME}.plugins.checks": "gamebatch.migrations.plugin_pickles",
    f"{_GAME}.plugins.loading": "gamebatch.migrations.plugin_pickles",
    f"{_GAME}.core": f"{_GAME}.engine",
    f"{_GAME}.core.commands": f"{_GAME}.actions",
    f"{_GAME}.core.commands.choices": f"{_GAME}.actions.choices",
    f"{_GAME}.core.commands.moves": f"{_GAME}.actions.moves",
    f"{_GAME}.core.commands.queries": f"{_GAME}.actions.queries",
    f"{_GAME}.core.commands.rich_queries": f"{_GAME}.actions.rich_queries",
    f"{_GAME}.core.commands.spells": f"{_GAME}.actions.spells",
}
_RENAMED = {
    ("gamebatch.plugin._loading", "_rebuilt"): "rebuilt_command",
    (f"{_GAME}.plugins.checks", "_rebuilt"): "rebuilt_with_check",
}


class _OldModules:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in _MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """The default, an empty module, will do."""

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__
        home = import_module(_MOVED[old])
        vars(module)["__getattr__"] = lambda name: getattr(home, _RENAMED.get((old, name)) or name)


def install() -> None:
    sys.meta_path.insert(0, _OldModules())
