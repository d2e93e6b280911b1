"""Count tables to trees."""
