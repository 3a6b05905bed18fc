# One exchange with the caregiver.
int64 index  # Its key, counting from the memory's first turn.
uint8 kind  # One of Cue's constants.
int64 action  # The id of what Elija said, or -1 if it said nothing.
string object_id  # The object in view, or empty.
Sound heard  # The caregiver's raw audio; empty if she said nothing.
uint8 signal  # One of Gesture's constants.
float64 seconds  # The audio time that the turn took.
