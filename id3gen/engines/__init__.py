"""Databases: connecting to them, and having them count."""
