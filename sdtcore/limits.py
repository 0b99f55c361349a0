"""Sizes past which a request is refused, so that none can exhaust a shared host."""

CATEGORIES = 128
CELL_COUNT = 10**9
LABEL_LENGTH = 200
GRID_STEPS = 5_000
CHAINS = 16
# Chains x (warm-up + draws) x parameters: 48 MB of doubles.
SAMPLED_VALUES = 6_000_000
PARTICIPANTS = 5_000
FACTORS = 3
IMPORT_BYTES = 100 * 2**20
ANALYSIS_BYTES = 8 * 2**20
