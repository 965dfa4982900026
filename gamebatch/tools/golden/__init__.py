"""Golden files: pairing inputs with references, comparing, and reporting."""
