# PYTHONPATH=examples elija sweep examples/swaps.yaml
preset: quick
seeds: 1
vary:
  nodes:
    standard: {}
    MFCC ear: {graph: mfcc_ear.yaml}
    lip reward: {graph: lip_reward.yaml}
    VocalTractLab: {graph: vtl_synth.yaml, preset: vtl_course.yaml}
