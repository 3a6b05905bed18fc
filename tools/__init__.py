"""For developers: what makes the models that ship. None of it is in the wheel."""
