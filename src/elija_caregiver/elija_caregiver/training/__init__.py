"""Makes the weights of her ear: `python -m elija_caregiver.training FOLDER`."""
