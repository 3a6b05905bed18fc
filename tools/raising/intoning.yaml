# The raised Elija's last lesson, with the plain simulated caregiver: it learns stress and intonation.
first_words: 1
caregiver: {response_rate: 1}
executive:
  course:
    tunes: {stage: intone, babbles: 1500}
