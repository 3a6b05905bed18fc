"""Elija in the room: microphone, loudspeaker, face, eyes and the caregiver's console."""
