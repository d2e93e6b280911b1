"""Each column's role, kind and format, from its distinct texts."""
