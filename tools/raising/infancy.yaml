# The raised Elija's first lesson, with the plain simulated caregiver: it finds its units.
# It keeps more of them than `default` does, since the network can tell which to use.
extends: default
first_words: 1
caregiver: {response_rate: 1}
executive:
  course:
    sounds: {stage: explore, rounds: 10, babbles: 1200, nuclei: [70, 26], margins: [150, 70]}
    tunes: null
    words: null
    naming: null
