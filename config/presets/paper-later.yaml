# The later paper, on the architecture: 15 vowels, 10 fricatives and 15 plosives, found singly and
# clustered before the caregiver hears any. Plosives are found with and without nasality.
extends: paper
executive:
  course:
    vowels: {attention: {motor_diversity: 0}, steadiest: 0.2}
    fifty_vowels: null
    plosives: {attention: {motor_diversity: 0}, before: null, nasality: [-1, -1, 1, 1]}
    fricatives: {attention: {motor_diversity: 0}, before: null}
    first_babble: null
    split: null
    few_plosives: {by: touch, count: 15}
    recombine:
      nasalise: false
      counts: {VV: 210, CV: 225, VC: 225, CVV: 0, FV: 150, VF: 150, NV: 0}
