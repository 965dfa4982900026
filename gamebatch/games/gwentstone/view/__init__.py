"""Games told in words and drawn, for people."""
