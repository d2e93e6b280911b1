"""SQL, in every dialect."""
