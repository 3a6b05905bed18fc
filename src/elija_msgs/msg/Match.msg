# A template, and the stretch of the input that it explains.
int64 id  # The template's id.
float64 distance  # The DTW distance; smaller is more alike.
float64 start_s  # Where the stretch begins, in seconds from the start of the input.
float64 end_s  # Where it ends.
