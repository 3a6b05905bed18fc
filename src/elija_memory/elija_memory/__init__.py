"""The associative memory, in one SQLite file."""
