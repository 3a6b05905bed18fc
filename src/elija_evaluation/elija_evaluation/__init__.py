"""Measuring Elija: the blind judge and the benchmarks. No part of Elija imports this."""
