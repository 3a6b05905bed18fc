# Many two-dimensional arrays, end to end.
uint32[] rows  # The size of each array's first axis.
uint32[] columns  # The size of each array's second axis.
float32[] values  # The first array row after row, then the second, and so on.
