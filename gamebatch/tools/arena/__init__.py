"""Bots, and many games between them: tournaments and balance reports."""
