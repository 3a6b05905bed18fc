"""The state machine that takes Elija from playing with its voice to naming objects."""
