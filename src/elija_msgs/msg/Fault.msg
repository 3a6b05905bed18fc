# A node could not use a stamped message. If the stamp is a turn's, the lesson stops with this.
string node  # The node's name.
int64 stamp_ns  # The message's stamp, in nanoseconds of ROS time.
Outcome outcome  # What was wrong.
