# Howard and Messum (2011), with their methods and counts. docs/papers.md lists the departures.
# The papers give the weights' range, 0 to 10, but not their values.
synth: {extended: false, f0_hz: 400}
perception:
  front_end: gammatone
  search: two-stage
  parsing: pauses
  noise_floor: calibrated
reward: {crossover_hz: 6000, nudges: each, nudge: 0.1}
caregiver: {pause_between_syllables_s: 0.15}
executive:
  course:
    # Phonation: 2,000 random starts.
    vowels:
      stage: discover
      shape: V
      attention:
        power: 10
        low_balance: 4
        high_balance: -4
        touch: -10
        motor_diversity: 1
        sensory_diversity: 6
        sensitivity: 4
        articulator_effort: 1
        voicing_effort: 0.5
      options: {starts: 50, iterations: 3}
      rounds: 40
      voicing: [free]
      seconds: [0.3, 0.6]
      keep:
        tilt: [0, 1]
        loudness: [0.45, 1]        # not a shut tract
        voicing_effort: [0.45, 1]  # not a whisper
        sensitivity: [0, 0.3]      # at most 6 dB
    fifty_vowels: {stage: cluster, shapes: [V], by: sound, count: 50}

    # The canonical stage: 1,000 syllables, each a new posture before one of the 50 vowels.
    plosives:
      stage: discover
      shape: C
      before: V
      attention:
        touch: 6
        power: 1
        motor_diversity: 1
        tactile_diversity: 6
        articulator_effort: 1
      options: {starts: 14, iterations: 3}
      rounds: 50
      voicing: [rest, -1]
      seconds: [0.3, 0.6]
      trial_s: 0.1
    fricatives:
      stage: discover
      shape: F
      before: V
      attention:
        high_balance: 6
        power: 3
        motor_diversity: 1
        sensory_diversity: 2
        articulator_effort: 1
      options: {starts: 6, iterations: 3}
      rounds: 50
      voicing: [rest, -1]
      seconds: [0.3, 0.6]
      trial_s: 0.1
    first_babble: {stage: babble, shapes: [CV, FV]}
    split: {stage: split, shapes: [CV, FV]}
    few_vowels: {stage: cluster, shapes: [V], by: sound, count: 15}
    few_plosives: {stage: cluster, shapes: [C], by: motor, count: 40}
    few_fricatives: {stage: cluster, shapes: [F], by: sound, count: 10}

    # The integrative stage: these 1,510, with the 15 V and 10 F, make 1,535.
    recombine:
      stage: recombine
      nasalise: true
      counts: {VV: 210, CV: 600, VC: 150, CVV: 100, FV: 150, VF: 150, NV: 150}
    babble: {stage: babble, shapes: [V, F, VV, CV, VC, CVV, FV, VF, NV]}
    answers: {stage: cluster, by: answer, count: 100, consolidate: false}

    # Object labelling.
    words: {stage: imitate, attempts: 4}
    names: {stage: name}
