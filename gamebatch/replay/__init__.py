"""A scenario's envelope, and the one loop that plays it."""
