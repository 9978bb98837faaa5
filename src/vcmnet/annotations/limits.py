"""Limits on input files, well above what labs bring. Past them comes a quick refusal."""

MEGABYTE = 1_000_000
# A 16-hour ITS file has about 8 MB, and one RTTM for 200 such recordings about 100 MB.
MAX_ANNOTATION_BYTES = 64 * MEGABYTE
MAX_TABLE_BYTES = 256 * MEGABYTE
MAX_LINE_CHARACTERS = 100_000
MAX_LINES = 5_000_000
MAX_XML_DEPTH = 32
MAX_XML_ELEMENTS = 1_000_000
MAX_XML_ATTRIBUTES = 3_000_000
MAX_VOCALISATIONS = 500_000
MAX_HOURS = 1_000
