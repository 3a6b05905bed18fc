"""Live lessons with no sound card and no person: a sound server, a room and a visitor."""
