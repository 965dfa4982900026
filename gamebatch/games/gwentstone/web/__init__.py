"""GwentStone's side of the web app. Its classes fit the protocols of tools/server, which it never imports."""
