# How the caregiver's answer to each unit sounds: a three-state HMM for each unit and position.
string front_end  # The identity of the front end whose observations it takes; its key.
Layer[] layers  # From observations to features. One is an LDA, and more are a network.
float32[] silence  # The features of silence.
int32[] units  # Each HMM's unit.
int32[] positions  # Each HMM's position, from 0 to 6; see docs/memory.md.
Matrix means  # (HMMs x 3, features): the mean of each state.
float32[] confirmed  # How many answers agreed with each HMM.
float32[] refuted  # How many did not.
float32[] usual  # The mean observation of many speakers. Empty if it was fitted to one.
Matrix voiceprints  # The affine map that tells speakers apart. Empty if it was fitted to one.
float32[] voice_variances  # Between speakers, along each axis of a voiceprint.
Matrix prosody  # (cues, accents): from the caregiver's prosody to Elija's. Empty if unlearnt.
