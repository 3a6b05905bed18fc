# The reward of many patterns, a row each.
float32[] rewards  # Salience + diversity - sensitivity - effort.
Matrix terms  # Each term before weighting, in the order of Attention's fields.
Matrix impressions  # From 0 to 1: loudness, brightness, contact, place, then the timbres.
