# Many sounds. Item i of each field belongs to sound i.
VectorBatch samples  # Mono audio; full scale is -1 to 1.
uint32[] rate_hz  # Samples a second.
