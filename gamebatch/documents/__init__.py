"""JSON in and out for every kind of file: decoding, located diagnostics and safe writes."""
