"""The Fast DDS profiles, and who gets which."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from elija_ros import network


def settings(name):
    """Each value in a profile, after the tags that lead to it."""

    def walk(element, path):
        path += "/" + re.sub(r"\{.*\}|_", "", element.tag).lower()
        if not len(element):
            yield path, element.text
        for child in element:
            yield from walk(child, path)

    return list(walk(ElementTree.parse(Path(network.__file__).with_name(name)).getroot(), ""))


@pytest.mark.parametrize("name", ["loopback", "network"])
def test_both_versions_get_the_same_settings(name):
    common = [each for each in settings(f"{name}.xml") if "propertiespolicy" not in each[0]]
    assert settings(f"{name}_2.xml") == common


def test_another_middleware_is_asked_to_stay_on_this_machine(monkeypatch):
    monkeypatch.setenv("RMW_IMPLEMENTATION", "rmw_cyclonedds_cpp")
    assert network.ros_environment()[network.RANGE] == "LOCALHOST"
