# The papers' course, cut down to a few seconds.
extends: paper
caregiver: {strictness: 0.1}
executive:
  course:
    vowels: &few {rounds: 3, options: {starts: 6, iterations: 1}, steadiest: 1}
    fifty_vowels: {count: 4}
    plosives: *few
    fricatives: *few
    few_vowels: {count: 3}
    few_plosives: {count: 4}
    few_fricatives: {count: 2}
    recombine: {counts: {VV: 6, CV: 12, VC: 4, CVV: 4, FV: 4, VF: 4, NV: 4}}
    answers: {count: 4}
