# How the mouth moves while Elija speaks aloud, for a face.
int64 stamp_ns  # The stamp of the audio that it goes with, in nanoseconds of ROS time.
uint32 rate_hz  # Rows a second.
string[] names  # The motor parameter in each column of the trajectory.
Matrix trajectory  # Where the articulators are, from -1 to 1.
Matrix outlines  # A row a frame: the tract's inner, then outer, contour as x, y in cm. May be empty.
