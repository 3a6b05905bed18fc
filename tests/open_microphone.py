"""A node that sends silence as the microphone, and prints a line once it does."""

from elija_ros import topics
from elija_ros.base import ElijaNode, run


def microphone():
    node = ElijaNode("microphone")
    publisher = node.publisher(topics.MICROPHONE)
    node.every(0.1, lambda: publisher.publish(topics.MICROPHONE.type()))
    print("open", flush=True)
    return node


run(microphone)
