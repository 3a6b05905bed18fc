# Which nodes make up Elija. `elija learn`, `elija run` and the launch files all read this file.
# A file given as --graph (or graph:=) is laid over it, so it need hold only what differs.
#
#   executable  a Python module to run, or PACKAGE/PROGRAM from any ROS 2 package
#   core        the class behind the node, as module:Class; change it to swap the implementation
#   setups      the set-ups that start it; on a robot, its own nodes supply audio and objects
#   parameters  settings that lie below those of a preset
#   remappings  topics and services to rename, as `from: to`
nodes:
  synth:
    executable: elija_synth.node
    core: elija_synth.core:MaedaSynthesiser
    setups: [simulated, live, robot]
  perception:
    executable: elija_perception.node
    core: elija_perception.core:Ear
    setups: [simulated, live, robot]
  reward:
    executable: elija_reward.node
    core: elija_reward.core:Rewarder
    setups: [simulated, live, robot]
  memory:
    executable: elija_memory.node
    core: elija_memory.core:SqliteMemory
    setups: [simulated, live, robot]
  executive:
    executable: elija_executive.node
    core: elija_executive.core:Executive
    setups: [simulated, live, robot]
  caregiver:
    executable: elija_caregiver.node
    core: elija_caregiver.core:SimulatedCaregiver
    setups: [simulated]
  audio:
    executable: elija_body.audio.node
    core: elija_body.audio.core:SoundCard
    setups: [live]
  intake:
    executable: elija_body.intake.node
    core: elija_body.intake.core:Intake
    setups: [live, robot]
  console:
    executable: elija_console.node
    core: elija_console.core:Console
    setups: [live, robot]
  face:
    executable: elija_body.face.node
    core: elija_body.face.core:Face
    setups: [live, robot]
  attention:
    executable: elija_body.eyes.attention_node
    core: elija_body.eyes.attention:VisualAttention
    setups: [robot, eyes]
  recorder:
    executable: elija_bags.node
    setups: [bag]
  detector:
    executable: elija_body.eyes.detector_node
    core: elija_body.eyes.detector:Detector
    setups: [eyes]
