"""GwentStone's files: scenarios, packs and saved states."""
