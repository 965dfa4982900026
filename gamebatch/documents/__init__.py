"""JSON only: decoding, typed shapes, expressions and located errors."""
