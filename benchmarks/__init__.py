"""Measurements for developers. Run ``python -m benchmarks``, from a checkout."""
