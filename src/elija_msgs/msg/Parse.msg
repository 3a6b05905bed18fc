# One reading of a sound as a sequence of templates.
Match[] matches  # In order of time.
float64 distance  # The distance of the whole reading; smaller is better.
