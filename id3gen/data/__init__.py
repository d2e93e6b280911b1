"""Files and frames to typed, encoded tables."""
