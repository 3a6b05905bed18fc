"""The base of every node's settings."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """Immutable, with no unknown keys. A field's docstring is its description for users."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )
