# The segmenter's report on one block of the microphone's stream.
float64 until_s  # The microphone's clock: seconds of audio heard, this block included.
bool speaking  # Whether a segment has begun and not yet closed.
Segment[] segments  # The segments that closed in this block.
