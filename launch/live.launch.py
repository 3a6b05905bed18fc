"""Elija with a person: the sound card, the face and the caregiver's console."""

from launch import LaunchDescription

from elija_bringup.graph.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe("live")
