"""One HTML page about a model, with nothing to fetch."""
