"""The simulated caregiver: part of the world, not of Elija."""
