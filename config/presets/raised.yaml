# A short course for a new caregiver, from the Elija that ships. docs/model.md describes it.
from: raised
executive:
  course:
    words: {stage: practise, echoes: 0}
    naming: {stage: name}
