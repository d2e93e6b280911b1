"""The settings that decide which tree is learned.

Sizes that only affect speed, and guards against rounding, stand beside their code.
Changing a setting changes users' rules, so measure it with benchmarks/accuracy.py.
"""

# Bins

BINS = 64
"""Numbers are counted in this many bins of equal size. That is enough to choose the column, and the
chosen cut is then placed exactly."""
MOST_UNBINNED_ROWS = 20_000
MOST_UNBINNED_CELLS = 1_000_000
"""In a table within both limits, counting every distinct number costs too little to bother with bins."""
MOST_UNPOOLED_CATEGORIES = 32
"""Among more categories than this, the rare ones share a bin: some of them would be pure by chance."""
FEWEST_CATEGORY_ROWS = 4
"""A category with fewer rows than this is rare. Its class shares say almost nothing."""

# Scoring a cut

TIE = 1e-9
"""Gains that differ by less than this many bits a row are equal, so that rounding never picks the winner."""
DESCRIPTION_RATE = 1.5
"""Bits of gain charged for each bit that it takes to name a cut. It is above 1 because the best of many
cuts is still optimistic after paying for its own description."""
MOST_GAIN_RATIO_ROWS = 5000
"""Larger nodes go by gain alone: peeling small groups off them repeats the rest of the tree in each."""
POWER_ITERATIONS = 3
"""Steps toward the principal component that orders categories. Only the order matters, which needs few."""

# Growing. A cut is weak if its gain could be chance.

FEWEST_ERRORS_TO_SPLIT = 0.5
"""With weights, a node can get less than half a row wrong. Mending that never pays for a cut."""
WEAK_CUTS_IN_A_ROW = 4
"""How many weak cuts growth goes through in a small node, where a real signal can look like chance."""
LARGE_NODE_ROWS = 500
"""Above this, growth goes through only one weak cut. With so many rows a real signal would have shown."""
LARGE_TABLE_ROWS = 50_000
"""Above this, growth goes through a weak cut only near the root, since most of the work would be in noise."""
INTERACTION_DEPTH = 3
"""Down to here, growth and search look for pairs of columns that tell only together, as with XOR."""

# Pruning

CONFIDENCE = 0.25
"""A leaf costs the error count that would be exceeded with this probability. It is C4.5's default."""
ERRORS_FOR_A_BIT = 2.0
"""A cut costs this many errors for each bit of its description, times the table's error rate. In noise, a
cut that is picked from many rivals wins some rows by chance."""
PRICE_STEPS = 12
LOWEST_LEAF_PRICE = 0.05
"""Under a limit on rules, the price of a leaf is bisected this often, from this floor. The price only steers
the search, and the final choice is exact, so it need not be precise."""

# Searching rival cuts

SEARCH_WORK = 5_000_000
"""Histogram cells that the search may score. This searches small tables fully and adds little to large ones.
Counting work, and not time, gives the same tree on every machine."""
NODE_WORK = 1500
TABLE_CELLS_FOR_ONE_WORK = 8
"""What a node's bookkeeping, and counting the table's own cells, cost in histogram cells."""
LEVEL_SHARE = 0.5
"""The share of the remaining work that one level may use. The rest stays for the levels below."""
RIVALS = 4
"""Further columns that a node tries. The best subtree seldom starts with a column that ranks lower."""
RIVALS_WHEN_STUCK = 40
FEWEST_STUCK_ROWS = 100
"""A node of this many rows whose best cut is weak is stuck. Its ranking of columns is then chance, so it
tries many more."""
MOST_SPECIFICATION_ROWS = 30
"""So few rows allow no statistics, and are usually a specification, which a short exact tree should fit."""
FEWEST_SPECIFICATION_ROWS_A_RULE = 2
"""An exact tree with more rules than this allows has memorised the rows, and is pruned after all."""
SPECIFICATION_LEVELS = 2
SPECIFICATION_LEAF_PRICE = 0.01
"""A specification tries every combination of rivals on this many levels. The price is far below one error,
so it only picks the smallest of the exact trees."""

# Probabilities

LEAST_PULL = 1.0
PULL_IN_PURE_NOISE = 30.0
"""A node is given this many rows with its parent's probabilities: the first in any table, and the second in
proportion to the share of the labels' entropy that the tree leaves."""

# Retraining and estimating

CLEAR_MARGIN = 2.0
"""Errors that a change to an old tree must save, beyond a standard deviation of the errors that are made."""
FOLDS = 5
"""Each fold's tree then sees four fifths of the rows, which is close to what the real one sees."""
FEWEST_ONE_FOLD_ROWS = 25_000
"""From here up one fold holds rows enough, and the default estimate runs no more."""
