# The default course, with one of its methods taken away at a time.
seeds: 1
vary:
  without:
    practice: {executive.course.words.echoes: 0}
    adjustment: {executive.course.sounds.wander: 0}
    pruning: {executive.course.sounds: {nuclei: [70, 70], margins: [150, 150]}}
    small units: {preset: syllables.yaml}
