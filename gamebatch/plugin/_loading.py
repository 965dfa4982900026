"""Stored pickles of a plug-in's moves name this module and function."""

from gamebatch.games.gwentstone.plugins.loading import rebuilt_command

_rebuilt = rebuilt_command
