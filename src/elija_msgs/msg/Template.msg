# One of the caregiver's sounds, to be recognised again.
int64 id  # The caller's name for it, which comes back in a Match.
Sound sound  # The caregiver's audio.
int64 category  # Templates of one category are searched together by the two-stage search.
