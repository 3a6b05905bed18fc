# A two-dimensional array.
uint32 rows  # The size of the first axis.
uint32 columns  # The size of the second axis.
float32[] values  # rows x columns values, row after row.
