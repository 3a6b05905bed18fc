"""Finding a class that a settings file names."""

import pkgutil
import re
from typing import Any

CLASS_NAME = re.compile(r"[\w.]+:[\w.]+")


def load_class(name: str) -> Any:
    """Import ``package.module:Class``."""
    if not CLASS_NAME.fullmatch(name):
        raise ValueError(f"cannot load {name!r}: a class is named as module:Class")
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise ValueError(f"cannot load {name!r}: {error}") from error
