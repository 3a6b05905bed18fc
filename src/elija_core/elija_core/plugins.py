"""Finding a class that a settings file names."""

import pkgutil
from typing import Any


def load_class(name: str) -> Any:
    """Import ``package.module:Class``."""
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise ValueError(f"cannot load {name!r}: {error}") from error
