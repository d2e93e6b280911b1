"""A standalone module for Python 3.8 or newer."""
