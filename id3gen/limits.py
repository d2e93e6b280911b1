"""Sizes beyond which id3gen refuses at once, instead of running out of time or memory."""

MAX_COLUMNS = 20_000
MAX_CLASSES = 1_000
MAX_CELL_CHARACTERS = 100_000
MAX_NODES = 1_000_000
MAX_MODEL_BYTES = 256 * 2**20
MAX_COUNTED_ROWS = 10**12
MAX_BANNER_CHARACTERS = 100_000
