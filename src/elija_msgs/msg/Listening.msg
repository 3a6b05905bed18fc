# Elija is waiting for the microphone. A simulated room answers each of these with one block.
int64 stamp_ns  # The stamp of the turn.
float64 from_s  # How much it has heard, on the microphone's clock.
float64 until_s  # How long it means to listen, on the same clock.
