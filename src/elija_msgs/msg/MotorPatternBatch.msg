# Many motor patterns. Item i of each field belongs to pattern i.
# In durations_s and betas, a single item stands for all.
MatrixBatch targets  # A row for each target and a column for each parameter, from -1 to 1.
VectorBatch durations_s  # How long each target is approached, in seconds.
VectorBatch betas  # The stiffness of each approach, in 1/s.
