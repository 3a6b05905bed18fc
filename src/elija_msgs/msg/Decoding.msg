# The cheapest row of units for a sound.
Span[] spans  # In order of time. Empty if the search allows no row.
float64 cost  # Of the whole row; smaller is better.
int64 frames  # How many the sound has.
float64 hop_s  # The time from one frame to the next.
float64 rise  # How many semitones the pitch goes up at the end; below 0 for a fall.
