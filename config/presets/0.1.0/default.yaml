# As 0.1.0 had it, for the runs and sweeps that were begun with it.
extends: discovery
executive:
  course:
    sounds: {stage: explore}
    words: {stage: practise}
    naming: {stage: name}
