# The frames that one HMM explains.
int64 hmm  # Its index in the acoustic model.
int64 start  # The first frame.
int64 end  # The frame after the last.
float64 pitch  # In semitones above the utterance's median, or 0 if it has no voice.
float64 level_db  # Of its loudest frame, against the utterance's.
