"""Detecting objects, and attending to one of them."""
