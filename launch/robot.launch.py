"""Elija on a robot, whose own nodes supply sound, a face and detections."""

from launch import LaunchDescription

from elija_bringup.graph.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe("robot")
