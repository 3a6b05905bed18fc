# An affine map of each frame with its neighbours.
int32[] offsets  # The neighbours, in frames.
Matrix weights  # (taps x inputs + 1, outputs). The last row is the bias.
