"""GwentStone's part of a scenario file: decks, setups and names. Also exporting one."""
