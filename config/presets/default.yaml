# The best Elija that we can make. docs/learning.md describes the steps.
extends: discovery
executive:
  course:
    sounds: {stage: explore}
    words: {stage: practise}
    naming: {stage: name}
