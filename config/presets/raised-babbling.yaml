# The raised Elija babbles first, so that it adapts to the caregiver's answers as well as to her words.
# Through a front end that it was not raised with, it learns to hear from these answers alone.
from: raised
executive:
  course:
    greeting: {stage: adapt, babbles: 300}
    words: {stage: practise, echoes: 0}
    naming: {stage: name}
