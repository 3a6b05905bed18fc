# What the default Elija finds alone: postures of four kinds, by quality-diversity search.
# docs/papers.md describes the stages and their settings.
executive:
  course:
    vowels:
      stage: discover
      shape: V
      attention: {power: 1, low_balance: 1, touch: -3, articulator_effort: 0.5}
      search: quality_diversity
      options:
        cells: {timbre_1: 24, timbre_2: 24, timbre_3: 24, timbre_4: 12}
        generations: 80
        population: 256
        relax: 0.05
        leap: 0.04
      seconds: [0.2, 0.2]
      keep: {contact: [0, 0.05], loudness: [0.45, 1]}
    fricatives:
      stage: discover
      shape: F
      attention: {high_balance: 1, power: 0.3, sensitivity: 2, articulator_effort: 2, stray_touch: 1}
      search: quality_diversity
      options:
        cells: {place: 6, contact: 3, brightness: 8, loudness: 12}
        generations: 50
      rounds: 2
      voicing: [-1, rest]
      keep: {contact: [0.3, 0.7], sensitivity: [0, 0.16]}
    breath:
      stage: discover
      shape: F
      attention: {high_balance: 1, power: 0.3, touch: -3, articulator_effort: 2}
      search: quality_diversity
      options:
        cells: {brightness: 8}
        generations: 10
        population: 64
        relax: 0.4
      voicing: [-1]
      keep: {contact: [0, 0.05]}
    closures:
      stage: discover
      shape: C
      attention: &touch {touch: 1, sensitivity: 2, articulator_effort: 2, stray_touch: 1}
      search: quality_diversity
      options:
        cells: {place: 6, contact: 7, brightness: 8, loudness: 5}
        generations: 30
      rounds: 2
      voicing: [-1, rest]
      keep: &closed {contact: [0.75, 1], sensitivity: [0, 0.16]}
    nasals:
      stage: discover
      shape: N
      attention: *touch
      search: quality_diversity
      options:
        cells: {place: 6, contact: 4, timbre_3: 20, timbre_4: 20}
        generations: 20
      nasality: 1
      keep: *closed
    few_vowels:
      stage: cluster
      shapes: [V]
      count: 70
      by: impressions
      measures: {timbre_1: 1, timbre_2: 1, timbre_3: 1, timbre_4: 0.5}
    few_fricatives:
      stage: cluster
      shapes: [F]
      count: 50
      by: impressions
      measures: &feel
        {voicing_effort: 1, place: 1, contact: 1, loudness: 1, brightness: 0.5, timbre_1: 0.5}
    few_closures: {stage: cluster, shapes: [C], count: 50, by: impressions, measures: *feel}
    few_nasals: {stage: cluster, shapes: [N], count: 20, by: impressions, measures: *feel}
