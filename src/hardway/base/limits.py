"""How much Hardway accepts. Past a limit comes a quick refusal that names it.

Each is far above any real collection, and low enough that a hostile file cannot use up the
machine's memory or disk.
"""

MEGABYTE = 1024 * 1024

# Any imported file. Anki packages with audio reach a few gigabytes.
MAX_FILE_BYTES = 4096 * MEGABYTE
# All members of an archive together, once unpacked.
MAX_UNPACKED_BYTES = 16384 * MEGABYTE
# A backup of our own, which must open however large its store has grown.
MAX_BACKUP_BYTES = 1024 * 1024 * MEGABYTE
# A table as saved, and a workbook once unpacked.
MAX_TABLE_BYTES = 1024 * MEGABYTE
# Unpacked size over packed size, for a large workbook. A zip bomb reaches 1,000.
MAX_PACKING_RATIO = 200
# Text that is held in memory whole: a Markdown or JSON file, a workbook's shared strings.
MAX_TEXT_BYTES = 256 * MEGABYTE
# The JSON of one request to the server.
MAX_REQUEST_BYTES = 32 * MEGABYTE

# One table. A review log is the longest.
MAX_ROWS = 5_000_000
MAX_COLUMNS = 1_000
# One cell of a table, or one field of an entry.
MAX_FIELD_CHARS = 1_000_000
# Levels of books within books, and of structure within a file.
MAX_NESTING = 64

# Width times height. The largest phone cameras take 200 megapixels but save 12 or 50.
MAX_IMAGE_PIXELS = 80_000_000
# One image or sound.
MAX_MEDIA_BYTES = 100 * MEGABYTE

LARGEST_ID = 2**53  # JavaScript holds no larger whole number exactly
MAX_CONNECTIONS = 24  # to PostgreSQL, from one process
