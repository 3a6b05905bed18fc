# The frames that one HMM explains.
int64 hmm  # Its index in the acoustic model.
int64 start  # The first frame.
int64 end  # The frame after the last.
