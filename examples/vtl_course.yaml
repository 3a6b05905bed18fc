# A short course for VocalTractLab, which runs at about real time: vowels, closures and nasals.
extends: small.yaml
caregiver: {strictness: 0.6}
executive:
  course:
    vowels: {options: {generations: 20, population: 32}}
    closures: &touch
      attention: {sensitivity: 0}
      options: {generations: 7, population: 32, leap: 0.12}
      keep: {sensitivity: [0, 1]}
      rounds: 2
      voicing: [rest, -1]
    nasals: {<<: *touch, rounds: 1, voicing: [rest]}
    sounds:
      rounds: 4
      babbles: 90
      forms: [CVCV, CVCVC]
      nuclei: [30, 14]
      margins: [48, 24]
      wander: 0
    words: {echoes: 0}
