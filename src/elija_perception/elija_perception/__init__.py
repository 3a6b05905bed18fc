"""Elija's hearing: filter banks, a segmenter, DTW against templates, and unit HMMs."""
