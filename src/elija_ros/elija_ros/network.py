"""Keeping ROS 2 traffic, and so the microphone, on this machine. This needs no ROS."""

from __future__ import annotations

import os
import sys
from pathlib import Path

OPT_IN = "ELIJA_NETWORK"
"""Set this variable to 1, and the nodes use the network as the ROS 2 variables say."""
_PROFILE_3, _PROFILE_2 = "FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE"


def ros_environment(network: bool = False) -> dict[str, str]:
    """The variables to set for a process of the graph, before it initialises ROS 2."""
    if network or os.environ.get(OPT_IN) == "1":
        has_own = any(map(os.environ.get, (_PROFILE_3, _PROFILE_2)))
        return {OPT_IN: "1"} | ({} if has_own else _profile("network.xml"))
    if "fastrtps" not in (os.environ.get("RMW_IMPLEMENTATION") or "fastrtps"):
        return {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_STATIC_PEERS": ""}
    # With Fast DDS, LOCALHOST would still listen on every interface.
    return {
        **_profile("loopback.xml"),
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
        "ROS_DISCOVERY_SERVER": "",
        "ROS_STATIC_PEERS": "",
    }


def _profile(name: str) -> dict[str, str]:
    path = str(Path(__file__).with_name(name))
    return {_PROFILE_3: path, _PROFILE_2: "" if _only_fast_dds_3() else path}


def _only_fast_dds_3() -> bool:
    """Version 3 (Kilted) warns of the one variable that version 2 (Jazzy) reads."""
    prefixes = [sys.prefix, *os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)]
    found = {path.name for prefix in prefixes for path in Path(prefix, "lib").glob("libfast*.so")}
    return "libfastdds.so" in found and "libfastrtps.so" not in found
