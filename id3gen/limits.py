"""Sizes beyond which id3gen refuses at once, instead of running out of time or memory."""

MAX_COLUMNS = 20_000
MAX_CLASSES = 1_000
MAX_CELL_CHARACTERS = 100_000
MAX_NODES = 1_000_000
MAX_MODEL_BYTES = 256 * 2**20
MAX_COUNTED_ROWS = 10**12
MAX_TEXT_FILE_CHARACTERS = 100_000
"""For a banner and for a template."""
MAX_PROJECT_CHARACTERS = 10_000_000
MAX_LINE_CHARACTERS = 10_000_000
MAX_EXPANSION = 100
EXPANSION_ALLOWANCE = 100 * 10**6
"""A compressed file may expand to `MAX_EXPANSION` times its size, plus so many bytes."""
EMPTY_CELL_ALLOWANCE = 2_000_000
"""A sheet or a sparse table may have `MAX_EXPANSION` cells for each one that is filled, plus so many."""
LARGEST_TARGET = 1e100
"""Sums of squares of such numbers still fit a double."""
MAX_OVERRIDES = 200
MAX_OVERRIDE_NAME_CHARACTERS = 100
MAX_REGIONS_FROM_OVERRIDES = 20_000
"""Each override can cut every region of a diff into several."""
