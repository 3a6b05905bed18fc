# A course that a person can sit through: first words in about 20 minutes.
extends: discovery
executive:
  course:
    sounds:
      stage: explore
      rounds: 3
      babbles: 120
      forms: [CV, CVC, CVCV]
      nuclei: [16, 10]
      margins: [36, 20]
      wander: 0
    words: {stage: practise, echoes: 0}
    naming: {stage: name}
