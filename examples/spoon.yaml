# A motor pattern for `elija synth examples/spoon.yaml -o spoon.wav`. What a target omits is at rest.
targets:
  - {tip: 1, groove: 1, voicing: -1}
  - {lip_height: -1, voicing: -1}
  - {jaw: 0.2, dorsum_position: 0.4, dorsum_shape: 0.55, apex: -0.7, lip_height: -0.2, lip_protrusion: 0.5, pitch: 0.3}
  - {tip: 1, nasality: 1, pitch: -0.3}
durations_s: [0.14, 0.09, 0.24, 0.14]
betas: 50
