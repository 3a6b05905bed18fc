"""Feeding a bag back to Elija, and saying what came out otherwise."""
