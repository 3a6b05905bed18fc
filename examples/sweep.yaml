# elija sweep examples/sweep.yaml
preset: quick
seeds: 3
caregivers: 2
vary:
  language: [en, de]
