"""The ROS 2 graph: its description, and starting and watching its processes."""
