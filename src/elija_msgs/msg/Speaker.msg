# One voice that an acoustic model has met. The arrays are sums, and empty for a new one.
int64 id  # With front_end, its key.
string front_end  # Names the acoustic model.
int64 turn  # The last in which this speaker was heard, or -1.
int64 utterances  # How many have been heard.
float32[] voiceprint  # The sum of their voiceprints.
float32[] observation  # The sum of their mean observations.
float32[] occupancy  # The weight of the frames aligned with each state of each unit.
Matrix residuals  # (units x 3, features): the sum of those frames, less the state's mean.
