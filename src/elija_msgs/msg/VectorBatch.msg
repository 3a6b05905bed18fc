# Many one-dimensional arrays, end to end.
uint32[] lengths  # The length of each array.
float32[] values  # The first array's values, then the second's, and so on.
