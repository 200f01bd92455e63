"""The pair style's bounds, from src/ani/io/limits.h, so that what is written here opens there."""

MODEL_BYTES = 1 << 30
HEADER_BYTES = 1 << 22
TEXT_BYTES = 1 << 20
NESTING = 8
MEMBERS = 256
LAYERS = 32
LAYER_WIDTH = 1 << 14
SHIFTS = 256
FEATURES = 1 << 20
CUTOFF = 100
