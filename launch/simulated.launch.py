"""Elija with the simulated caregiver."""

from elija_bringup.launching import describe
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    return describe("simulated")
