# PYTHONPATH=examples elija learn --graph examples/vtl_synth.yaml --preset examples/vtl_course.yaml --out runs/vtl
nodes:
  synth: {core: "vtl_synth:VtlSynthesiser"}
