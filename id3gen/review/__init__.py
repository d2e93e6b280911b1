"""Rules, diffs, evaluations and reports for people to read."""
