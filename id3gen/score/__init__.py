"""Scoring many rows at once."""
