# Postures that the articulators approach in turn, with critical damping.
Matrix targets  # A row for each target and a column for each parameter, from -1 to 1.
float32[] durations_s  # How long each target is approached, in seconds.
float32[] betas  # The stiffness of each approach, in 1/s.
