"""Makes the weights of the caregiver's recogniser: `python -m tools.ear_training FOLDER`."""
