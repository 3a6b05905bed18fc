# PYTHONPATH=examples elija learn --preset examples/slow_down.yaml --out runs/slow
extends: quick
executive:
  course:
    naming: null  # New steps go last, so naming moves to a new name.
    slowly: {stage: "slow_down:SlowDown", stretch: 1.3}
    names: {stage: name}
