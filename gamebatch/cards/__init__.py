"""Card classes, their registry, and the packs that fill it."""
