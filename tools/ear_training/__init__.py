"""Makes the weights of her ear: `python -m tools.ear_training FOLDER`."""
