"""The public functions, which the commands only wrap. NumPy and Polars load only when there is data."""
