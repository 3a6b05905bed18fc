"""One module a benchmark, each with ``rows() -> Iterator[Row]``."""
