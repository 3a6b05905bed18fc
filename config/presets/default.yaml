# The best Elija that we can make. docs/learning.md describes the steps.
extends: discovery
executive:
  course:
    sounds: {stage: attune}
    tunes: {stage: intone}
    words: {stage: practise, echoes: 0, slowness: 1.15}
    naming: {stage: name}
