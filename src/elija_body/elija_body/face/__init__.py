"""Moving a robot's joints with the articulators."""
