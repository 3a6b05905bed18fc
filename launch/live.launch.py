"""Elija with a person: the sound card, the face and the caregiver's console."""

from elija_bringup.launching import describe
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    return describe("live")
