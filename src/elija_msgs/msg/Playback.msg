# When an utterance reaches the loudspeaker.
int64 stamp_ns  # The stamp of its audio, in nanoseconds of ROS time.
int64 start_ns  # When its first sample sounds, on the same clock.
