"""The files with which `gamebatch init` starts a suite."""
