# Every stage of the default course, in about a minute.
extends: discovery-quick
executive:
  course:
    sounds: {stage: attune, rounds: 7, babbles: 180, nuclei: [35, 18]}
    tunes: {stage: intone, babbles: 120}
    words: {stage: practise, echoes: 2, slowness: 1.15}
    naming: {stage: name}
