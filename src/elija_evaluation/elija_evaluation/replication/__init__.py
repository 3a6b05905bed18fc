"""Elija beside the two papers: their figures, and their claims put to the test."""
