# A course that a person can sit through: first words in about 20 minutes.
extends: discovery
executive:
  course:
    sounds:
      stage: explore
      rounds: 4
      babbles: 74
      forms: [CVCVCVC, CVCVCV]
      nuclei: [35, 16]
      margins: [75, 32]
      wander: 0
    words: {stage: practise, echoes: 0}
    naming: {stage: name}
