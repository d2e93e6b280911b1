"""Files and frames, as tables whose cells are still text."""
