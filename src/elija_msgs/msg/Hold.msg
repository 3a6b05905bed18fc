# A node asks the lesson to wait, or lets it go on.
string source  # Who asks. Each source holds and releases by itself.
string reason  # Why, for the caregiver to read. Empty releases the hold.
