"""Recording a lesson as a bag, replaying it and exporting it. Only recording needs ROS."""
