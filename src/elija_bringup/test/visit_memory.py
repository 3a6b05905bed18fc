"""A plain ROS 2 client: prints the namespaces with a memory node, and whether /public's answers."""

import rclpy
from elija_msgs.srv import Recall

rclpy.init()
node = rclpy.create_node("visitor")
client = node.create_client(Recall, "/public/memory/recall")
client.wait_for_service()
rclpy.spin_until_future_complete(node, rclpy.Future(), timeout_sec=3)
reply = client.call_async(Recall.Request())
rclpy.spin_until_future_complete(node, reply)
print(*(space for name, space in node.get_node_names_and_namespaces() if name == "memory"))
print(reply.result().outcome.status == 0)
