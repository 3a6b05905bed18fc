# A course that is cut down to a few seconds: for trying out code, not for good words.
extends: quick
caregiver: {strictness: 0.3}
executive:
  course:
    vowels: {options: {generations: 6, population: 64}}
    fricatives: null
    breath: null
    closures: {rounds: 1, voicing: [rest], options: {generations: 4, population: 64}}
    nasals: {options: {generations: 4, population: 64}}
    few_fricatives: null
    sounds: {stage: explore, rounds: 2, babbles: 60, forms: [CV, CVCV], nuclei: [12, 8], margins: [12, 6]}
    tunes: null
    words: {slowness: 1}
