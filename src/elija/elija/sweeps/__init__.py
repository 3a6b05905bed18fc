"""Many infants: a grid of runs on a Dask cluster, and their results in one table."""
