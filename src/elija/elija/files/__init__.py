"""The files that people write: text, YAML, word lists and motor patterns."""
