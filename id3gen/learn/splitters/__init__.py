"""Ways to cut a column. Each finds the best cut of its columns for a whole batch of nodes at once."""
