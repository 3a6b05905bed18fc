# The default course, with one of its methods changed at a time.
seeds: 1
vary:
  change:
    practice added: {executive.course.words.echoes: 26}
    no adjustment: {executive.course.sounds.wander: 0}
    no prosody: {executive.course.tunes: null}
    postures as found: {executive.course.sounds.stage: explore}
    whole syllables: {preset: syllables.yaml}
