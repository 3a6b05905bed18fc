"""How well the ear does on real recordings. Run ``python -m elija_evaluation.hearing``."""
