# PYTHONPATH=examples elija learn --graph examples/mfcc_ear.yaml --preset quick --out runs/mfcc
nodes:
  perception: {core: "mfcc_ear:MfccEar"}
