"""Elija's ear: filter banks, a segmenter, and recognition by dynamic time warping."""
