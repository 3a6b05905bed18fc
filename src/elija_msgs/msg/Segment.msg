# A stretch of speech.
float64 start_s  # Where it begins, in seconds of audio since the stream began.
float64 end_s  # Where it ends, on the same clock.
Sound sound  # Its audio.
