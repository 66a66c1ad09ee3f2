"""How much a dataset may hold. DWUG EN, the largest published one, has 13 MB and 124,000 rows."""

MAX_UPLOAD = 2_000_000_000
MAX_BYTES = 1_000_000_000
MAX_FILE_BYTES = 200_000_000
MAX_FILES = 200_000
MAX_ROWS = 3_000_000
MAX_LINE = 2_000_000
MAX_COLUMNS = 2_000
# A sheet is held as a full rectangle, its empty cells included.
MAX_SHEET_CELLS = 10_000_000
MAX_CONTEXT = 100_000
MAX_NAME = 500
# Tables pack to between a third and a fortieth. Small ones are let off, however well they pack.
MAX_PACKING_RATIO = 200
SMALL_BYTES = 16 * 2**20
