# A node could not use a message. If the stamp is a turn's, the lesson stops with this.
string node  # The node's name.
int64 stamp_ns  # The stamp of the turn that needed it, in nanoseconds of ROS time, or 0.
Outcome outcome  # What was wrong.
