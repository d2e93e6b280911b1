"""Database connections, and training where the data lives."""
