# An entry of the motor lexicon.
int64 id  # Its key.
string shape  # A letter a target, after the attention that found it: V, F, C or N.
MotorPattern pattern  # How it is performed.
int64[] parts  # For a combination, the one-target action behind each target; otherwise empty.
float64 value  # The reward that it earned.
bool kept  # Whether it is in the repertoire.
