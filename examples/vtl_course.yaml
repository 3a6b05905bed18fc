# A short course for VocalTractLab, which runs at about real time: vowels, closures and nasals.
extends: small.yaml
caregiver: {strictness: 0.6}
executive:
  course:
    vowels: {options: {generations: 8, population: 32}}
    closures: &touch
      attention: {sensitivity: 0}
      options: {generations: 3, population: 32}
      keep: {sensitivity: [0, 1]}
    nasals: *touch
    sounds: {rounds: 2, babbles: 80, forms: [CV], nuclei: [16, 10], margins: [14, 7]}
    words: {echoes: 0}
