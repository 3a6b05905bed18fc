"""Reading the small text files that users write."""

from pathlib import Path

from charset_normalizer import from_bytes

MAX_BYTES = 4_000_000


def read_text(path: Path) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, which includes Latin-1."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"{path} is over the limit of {MAX_BYTES // 1_000_000} MB")
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100).best()
    if match is None or "\0" in (text := str(match)):
        raise ValueError(f"{path} is not a text file; save it as plain text in UTF-8")
    return text
