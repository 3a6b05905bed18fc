"""From whatever a microphone publishes to the stream that Elija hears."""
