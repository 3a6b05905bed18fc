# A division of items into clusters.
int32[] labels  # For each item, its cluster.
int32[] exemplars  # For each cluster, the index of its central item.
