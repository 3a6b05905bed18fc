# PYTHONPATH=examples elija learn --graph examples/logged_memory.yaml --preset quick --out runs/logged
nodes:
  memory: {core: "logged_memory:LoggedMemory"}
