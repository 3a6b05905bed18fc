"""Elija with the simulated caregiver."""

from launch import LaunchDescription

from elija_bringup.graph.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe("simulated")
