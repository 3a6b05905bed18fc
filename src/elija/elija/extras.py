"""Libraries that only an extra installs."""

from importlib.util import find_spec

_LIBRARIES = {
    "judge": ("torch", "transformers"),
    "plot": ("matplotlib",),
    "sweep": ("distributed", "matplotlib"),
}


def require(extra: str) -> None:
    """Refuse at once, without the seconds that importing them takes, if any is missing."""
    for library in _LIBRARIES[extra]:
        if not find_spec(library):
            raise ValueError(
                f"the {extra} needs {library}: run `make setup`, or `pip install '.[{extra}]'`"
            )
