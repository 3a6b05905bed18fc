"""Elija on a robot, whose own nodes supply sound, a face and detections."""

from elija_bringup.launching import describe
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    return describe("robot")
