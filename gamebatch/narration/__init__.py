"""Games told in words and drawn in text, for people."""
