"""The sound card: a microphone and a loudspeaker."""
