"""Settings in the form that a node takes them. This needs no ROS, so launch files can use it."""

from __future__ import annotations

import math
from typing import Any

import yaml


def as_parameter(value: Any) -> bool | int | float | str:
    """A value that a parameter can hold stays as it is; any other becomes one line of YAML."""
    if isinstance(value, bool | float | str) or (isinstance(value, int) and abs(value) < 2**63):
        return value
    text = yaml.safe_dump(
        value, default_flow_style=True, sort_keys=False, allow_unicode=True, width=math.inf
    )
    return text.removesuffix("...\n").strip()
