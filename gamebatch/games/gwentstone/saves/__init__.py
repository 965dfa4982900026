"""States to and from JSON: whole, or as one player may know them."""
