"""The settings that keep ROS 2 traffic, and so the microphone, on this machine. This needs no ROS.

`elija_ros.confinement` checks that they have worked.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

OPT_IN = "ELIJA_NETWORK"
"""Set this variable to 1, and the nodes use the network as the ROS 2 variables say."""
RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
_PROFILE_3, _PROFILE_2 = "FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE"
_OVERRIDING_THE_PROFILE = (
    "FASTDDS_ENVIRONMENT_FILE",
    "ROS2_EASY_MODE",
    "ROS_DISCOVERY_SERVER",
    "ROS_LOCALHOST_ONLY",
    "ROS_STATIC_PEERS",
)


def network_is_allowed() -> bool:
    return os.environ.get(OPT_IN) == "1"


def ros_environment(network: bool = False) -> dict[str, str]:
    """The variables to set for a process of the graph, before it initialises ROS 2."""
    if network or network_is_allowed():
        has_own = any(map(os.environ.get, (_PROFILE_3, _PROFILE_2)))
        return {OPT_IN: "1"} | ({} if has_own else _profile("network"))
    if "fastrtps" not in (os.environ.get("RMW_IMPLEMENTATION") or "fastrtps"):
        return {RANGE: "LOCALHOST", "ROS_STATIC_PEERS": ""}
    return {
        **_profile("loopback"),
        **dict.fromkeys(_OVERRIDING_THE_PROFILE, ""),
        # LOCALHOST is looser than the profile: it adds a transport that listens on every address.
        RANGE: "SYSTEM_DEFAULT",
        "SKIP_DEFAULT_XML_FILE": "1",  # A DEFAULT_FASTDDS_PROFILES.xml in the working folder.
    }


@contextmanager
def setting(variables: Mapping[str, str]) -> Iterator[None]:
    """ROS 2 reads its variables from the environment, which is the caller's to keep."""
    before = {name: os.environ.get(name) for name in variables}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value


def _profile(name: str) -> dict[str, str]:
    """Each version of Fast DDS has its own variable, and drops a file in the other's spelling."""
    folder = Path(__file__).parent
    return {
        _PROFILE_3: str(folder / f"{name}.xml"),
        _PROFILE_2: "" if _only_fast_dds_3() else str(folder / f"{name}_2.xml"),
    }


def _only_fast_dds_3() -> bool:
    """Version 3 (Kilted) warns of the one variable that version 2 (Jazzy) reads."""
    prefixes = [sys.prefix, *os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)]
    found = {path.name for prefix in prefixes for path in Path(prefix, "lib").glob("libfast*.so")}
    return "libfastdds.so" in found and "libfastrtps.so" not in found
