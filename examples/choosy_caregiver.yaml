# PYTHONPATH=examples elija learn --graph examples/choosy_caregiver.yaml --preset quick --out runs/choosy
nodes:
  caregiver: {core: "choosy_caregiver:ChoosyCaregiver"}
