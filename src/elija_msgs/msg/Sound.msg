# Mono audio.
float32[] samples  # Full scale is -1 to 1. Empty for no sound.
uint32 rate_hz  # Samples a second.
