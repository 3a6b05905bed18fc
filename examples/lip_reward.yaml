# PYTHONPATH=examples elija learn --graph examples/lip_reward.yaml --preset quick --out runs/lips
nodes:
  reward: {core: "lip_reward:LipReward"}
