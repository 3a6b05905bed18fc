"""A core's settings as ROS 2 parameters: one for each field, with its description and range.

A value that no parameter can hold, such as the course, is YAML in a string.
"""

from __future__ import annotations

import sys
from collections import ChainMap
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError
from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rcl_interfaces.srv import SetParameters, SetParametersAtomically

from elija_core.errors import first_invalid, one_line
from elija_ros.parameter_values import as_parameter

_ROS_OWN = ("use_sim_time", "start_type_description_service", "qos_overrides")
_WIDEST = {int: 2**63 - 1, float: sys.float_info.max}


def given(node: Any) -> dict[str, Any]:
    """What the command line and parameter files set. Dotted names become nested mappings."""
    values: dict[str, Any] = {}
    for name, parameter in node.get_parameters_by_prefix("").items():
        *path, last = name.split(".")
        if not name.startswith(_ROS_OWN):
            within = values
            for key in path:
                if isinstance(within.get(key), str):
                    within[key] = _parsed(key, within[key])
                within = within.setdefault(key, {})
            within[last] = parameter.value
    return values


def declare_settings(node: Any, model: type[BaseModel], values: Mapping[str, Any]) -> Any:
    """Check the values against the model, and declare every field as a read-only parameter."""
    fields = model.model_json_schema()["properties"]
    for name in values.keys() - fields.keys():
        raise ValueError(f"unknown parameter {name!r}; choose from {', '.join(fields)}")
    try:
        settings = model.model_validate({k: _read(k, v, fields[k]) for k, v in values.items()})
    except ValidationError as error:
        raise ValueError(f"parameter {first_invalid(error)}") from error
    for name, value in settings.model_dump(mode="json").items():
        declare(node, name, as_parameter(value), fields[name])
    return settings


def declare(node: Any, name: str, value: Any, schema: Mapping[str, Any]) -> None:
    """Declare a read-only parameter. Its description and range are those of a JSON schema."""
    schema = ChainMap(dict(schema), *schema.get("anyOf", ()))  # As for `int | None`.
    descriptor = ParameterDescriptor(description=schema.get("description", ""), read_only=True)
    low = schema.get("minimum", schema.get("exclusiveMinimum"))
    high = schema.get("maximum", schema.get("exclusiveMaximum"))
    if (kind := type(value)) in _WIDEST and (low, high) != (None, None):
        bounds = {
            "from_value": kind(-_WIDEST[kind] if low is None else low),
            "to_value": kind(_WIDEST[kind] if high is None else high),
        }
        if kind is int:
            descriptor.integer_range = [IntegerRange(**bounds, step=1)]
        else:
            descriptor.floating_point_range = [FloatingPointRange(**bounds)]
    if "enum" in schema:
        descriptor.additional_constraints = f"One of: {', '.join(map(str, schema['enum']))}"
    if node.has_parameter(name):
        node.undeclare_parameter(name)
    node.declare_parameter(name, value, descriptor, ignore_override=True)


def answer_always(node: Any) -> None:
    """Refuse a value of no known type. rclpy's parameter services would raise, and not reply."""

    def guarded(answer: Callable[[Any, Any], Any], request: Any, reply: Any) -> Any:
        try:
            return answer(request, reply)
        except (TypeError, ValueError) as error:
            refusal = SetParametersResult(successful=False, reason=one_line(error))
            if hasattr(reply, "results"):
                reply.results += [refusal] * (len(request.parameters) - len(reply.results))
            else:
                reply.result = refusal
            return reply

    for service in node.services:
        if service.srv_type in (SetParameters, SetParametersAtomically):
            service.callback = partial(guarded, service.callback)


def _read(name: str, value: Any, schema: Mapping[str, Any]) -> Any:
    kinds = {option.get("type") for option in schema.get("anyOf", [schema])}
    is_text = "string" in kinds and not ("null" in kinds and value == "null")
    return _parsed(name, value) if isinstance(value, str) and not is_text else value


def _parsed(name: str, text: str) -> Any:
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise ValueError(f"parameter {name} is not YAML: {error}") from error
