"""The card classes and their registry (kinds.py), and the packs that hold the cards."""
