# From birth, in a course that a person can sit through. She can say back two syllables.
extends: discovery
executive:
  course:
    sounds:
      stage: explore
      rounds: 4
      babbles: 90
      forms: [CVCVC, CVCV]
      nuclei: [35, 16]
      margins: [75, 32]
      wander: 0
    words: {stage: practise, echoes: 0}
    naming: {stage: name}
