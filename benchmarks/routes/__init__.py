"""Benchmarks that need the graph or the command line, in the form of elija_evaluation's."""
