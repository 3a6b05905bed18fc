# The default tract and discovery, but words are made of whole syllables, as in the papers.
extends: discovery
executive:
  course:
    recombine:
      stage: recombine
      counts: {VV: 700, CV: 2500, VC: 1200, FV: 1800, VF: 1200, NV: 1000, VN: 600}
    babble: {stage: babble, shapes: [V, F, VV, CV, VC, FV, VF, NV, VN]}
    answers: {stage: cluster, by: answer, count: 100, consolidate: false}
    words: {stage: imitate, posterior: true}
    naming: {stage: name}
