"""A plain ROS 2 client: prints which of the given namespaces' microphones it hears.

It listens until each one whose name ends in ! has sent 30 blocks.
"""

import sys
from collections import Counter

import rclpy

from elija_ros.topics import MICROPHONE

rclpy.init()
node, heard = rclpy.create_node("visitor"), Counter()
for name in sys.argv[1:]:
    topic = f"/{name.rstrip('!')}/{MICROPHONE.name}"
    node.create_subscription(
        MICROPHONE.type, topic, lambda _, name=name: heard.update([name]), MICROPHONE.qos
    )
while any(heard[name] < 30 for name in sys.argv[1:] if name.endswith("!")):
    rclpy.spin_once(node)
print(*sorted(name.rstrip("!") for name in heard))
