"""Record a test. The page keeps the scenario and its history; the server keeps nothing between requests."""
