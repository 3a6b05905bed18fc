"""How well the ear does on real recordings. Run ``python -m benchmarks.hearing``."""
