# The start of a turn. Topics have no order between them, so the stamp ties a turn together.
int64 stamp_ns  # When it began, in nanoseconds of ROS time. Elija's audio has the same stamp.
Cue cue  # What Elija is doing.
bool voiced  # Whether Elija makes a sound in this turn.
