"""A bag's metadata.yaml, in version 8 of rosbag2's format."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

NAME = "metadata.yaml"
ROOT = "rosbag2_bagfile_information"
_LOST = "elija_lost_messages"
"""A key of the bag's ``custom_data``."""


@dataclass
class TopicEntry:
    name: str
    type: str
    type_hash: str
    latched: bool
    count: int = 0

    @property
    def offered_qos(self) -> str:
        """As YAML, with the numbers of rmw's policies."""
        never = {"sec": 0, "nsec": 0}
        profile = {
            "history": 1,  # Keep last.
            "depth": 1 if self.latched else 200,
            "reliability": 1,  # Reliable.
            "durability": 1 if self.latched else 2,  # Transient local, or volatile.
            "deadline": {**never},
            "lifespan": {**never},
            "liveliness": 1,  # Automatic.
            "liveliness_lease_duration": {**never},
            "avoid_ros_namespace_conventions": False,
        }
        return yaml.safe_dump([profile], sort_keys=False).strip()


def information(
    file: str, topics: Iterable[TopicEntry], first_ns: int, last_ns: int, lost: int
) -> dict[str, Any]:
    """What stands under `ROOT`, for a bag of one MCAP file."""
    topics = list(topics)

    def extent() -> dict[str, Any]:
        return {
            "starting_time": {"nanoseconds_since_epoch": first_ns},
            "duration": {"nanoseconds": last_ns - first_ns},
            "message_count": sum(topic.count for topic in topics),
        }

    return {
        "version": 8,
        "storage_identifier": "mcap",
        **extent(),
        "topics_with_message_count": [
            {
                "topic_metadata": {
                    "name": topic.name,
                    "type": topic.type,
                    "serialization_format": "cdr",
                    "offered_qos_profiles": topic.offered_qos,
                    "type_description_hash": topic.type_hash,
                },
                "message_count": topic.count,
            }
            for topic in topics
        ],
        "compression_format": "",
        "compression_mode": "",
        "relative_file_paths": [file],
        "files": [{"path": file, **extent()}],
        "custom_data": {_LOST: str(lost)},
        "ros_distro": "",
    }


def read(folder: Path) -> tuple[list[str], int]:
    """The files that it lists, and the messages that Elija's recorder missed.

    A bag can be read without it, so one that is absent, empty or half written gives none of either.
    """
    try:
        found = yaml.safe_load((folder / NAME).read_bytes())[ROOT]
        lost = int((found.get("custom_data") or {}).get(_LOST, 0))
        return list(map(str, found["relative_file_paths"])), lost
    except (OSError, yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError):
        return [], 0
