# Which nodes make up Elija. `elija learn`, `elija run` and the launch files all read this file.
#
#   executable  a Python module to run, or PACKAGE/PROGRAM from any ROS 2 package
#   core        the class behind the node, as module:Class; change it to swap the implementation
#   parameters  settings that lie below those of a preset
#   remappings  topics and services to rename, as `from: to`
nodes:
  synth:
    executable: elija_synth.node
    core: elija_synth.core:MaedaSynthesiser
  perception:
    executable: elija_perception.node
    core: elija_perception.core:Ear
  reward:
    executable: elija_reward.node
    core: elija_reward.core:Rewarder
  memory:
    executable: elija_memory.node
    core: elija_memory.core:SqliteMemory
  executive:
    executable: elija_executive.node
    core: elija_executive.core:Executive
  caregiver:
    executable: elija_caregiver.node
    core: elija_caregiver.core:SimulatedCaregiver

# The nodes that each set-up starts. On a robot, its own nodes supply audio and objects.
setups:
  simulated: [synth, perception, reward, memory, executive, caregiver]
  live: [synth, perception, reward, memory, executive]
  robot: [synth, perception, reward, memory, executive]
