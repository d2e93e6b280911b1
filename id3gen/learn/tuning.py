"""The settings that decide which tree is learned.

Sizes that only affect speed, and guards against rounding, stand beside their code.
Changing a setting changes users' rules, so measure it with benchmarks/accuracy.py or regression.py.
benchmarks/settings.py shows what each one for classes buys.
"""

# Bins

MOST_UNBINNED_ROWS = 20_000
MOST_UNBINNED_CELLS = 1_000_000
"""In a table within both limits, counting every distinct number costs too little to bother with bins."""
MOST_UNPOOLED_CATEGORIES = 32
"""Among more categories than this, the rare ones share a bin: some of them would be pure by chance.
Among fewer they stay apart, since in a small table every category is rare."""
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

# Growing. A cut is weak if its gain could be chance.

WEAK_CUTS_IN_A_ROW = 4
"""How many weak cuts growth goes through in a small node, where a real signal can look like chance."""
LARGE_NODE_ROWS = 500
"""Above this, growth goes through only one weak cut. With so many rows a real signal would have shown."""
LARGE_TABLE_ROWS = 50_000
"""Above this, growth goes through a weak cut only near the root, since most of the work would be in noise."""
INTERACTION_DEPTH = 3
"""Down to here, growth and search look for pairs of columns that tell only together, as with XOR."""

# Pruning. A cut must save more bits than it takes to name, and these.

CUT_BITS = 1.0
"""Every cut also has to say that it is not a leaf."""
EXTRA_CLASS_RATE = 0.2
"""For each class beyond two, a cut costs this many bits for each doubling of the rows that a class has."""
SMALL_BRANCH_BITS = 40.0
"""At most this is charged for a branch of one row, half of it for a branch of two, and so on."""
BITS_FOR_AN_ERROR = 1.5
"""Bits alone undervalue a cut that changes a label. So a leaf pays this for each row that it gets wrong, in
proportion to the share of the labels' entropy that the tree explains."""
EXACT_CUT_BITS = 4.0
"""What a cut costs beyond its name, when an exact tree is compared with a pruned one."""
EXACT_ALLOWANCE_BITS = 220.0
"""An exact tree may take this many more bits than the pruned one, divided by the table's rows. The fewer its
rows, the likelier that a table was written as a specification."""
MOST_CONSECUTIVE_NUMBERS = 32
"""A truth table may list this many, as with months or hours. Longer runs are more likely measurements."""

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
"""A node whose best cut is weak is stuck. Its ranking of columns is then chance, so it tries many more."""

# Probabilities

LEAST_PULL = 1.0
PULL_IN_PURE_NOISE = 30.0
"""A node is given this many rows with its parent's probabilities: the first in any table, and the second in
proportion to the share of the labels' entropy that the tree leaves."""

# Regression. The settings for bins, growth and search apply to it too.

NUMBER_DESCRIPTION_RATE = 0.75
"""As DESCRIPTION_RATE, and also in pruning. It is below 1, since shrinking undoes part of a bad cut."""
DOUBTED_ROWS = 5.0
"""When cuts are compared, one that sets this many rows apart counts for half of what it saves."""
NUMBER_SMALL_BRANCH_BITS = 30.0
"""As SMALL_BRANCH_BITS. Real numbers have longer tails than the normal noise that the bits assume."""
UNEQUAL_NOISE_SHARE = 0.3
"""How far pruning believes that each branch has its own level of noise. With 0, outliers get rules."""
LEAST_SHARE = 0.0005
"""A cut must also explain this share of the table's variance. In a large table far less would be certain, but
not worth a rule."""
ROOM_FOR_INTERACTIONS = 4.0
"""Growth goes through smaller gains in a node whose squared error is over this many times that share."""
SHARE_FOR_ALL_RULES = 0.01
"""With a limit on rules, that share is at most this much divided by the limit."""
NOISE_ROWS = 20.0
"""A node's variance is estimated as if it had this many more rows with the table's usual noise."""
NUMBER_PULL = 10.0
"""A node of this many rows, if it is as noisy as its parent, takes half of the step between their means."""
MOST_ERRORS = 3.0
"""No estimate is moved by more than so many of its standard errors."""
ROUNDING_SHARE = 1 / 3
"""A value is rounded to a power of ten that is at most this share of its standard error."""

# Retraining

KEPT_CUT_BITS = 0.5
"""An earlier model's cut stays if it saves this much. About half of the cuts that tell nothing do."""
CHANGE_MARGIN = 2.0
"""A new subtree must save this many times the square root of the bits in the old one's leaves, which is about
how far chance moves them."""
MOST_REGROWTHS = 20
"""The rivals of an old tree's subtrees may take about this many times the work of growing it, and the
smallest come first. Rivals for all of them take about half as many times as the tree is deep."""

# Estimating

FOLDS = 5
"""Each fold's tree then sees four fifths of the rows, which is close to what the real one sees."""
FEWEST_ONE_FOLD_ROWS = 25_000
"""From here up one fold holds rows enough, and the default estimate runs no more."""
