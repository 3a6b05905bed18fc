# As 0.1.0 had it, for the runs and sweeps that were begun with it.
extends: discovery-quick
executive:
  course:
    sounds: {stage: explore, rounds: 4, babbles: 300, nuclei: [35, 16], margins: [75, 32]}
    words: {stage: practise, echoes: 2}
    naming: {stage: name}
