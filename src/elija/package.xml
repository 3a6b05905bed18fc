<?xml version="1.0"?>
<package format="3">
  <name>elija</name>
  <version>0.1.0</version>
  <description>The Python API and the elija command: runs, reports, sweeps and replays.</description>
  <maintainer email="maintainers@elija.invalid">The Elija project</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <exec_depend>elija_bags</exec_depend>
  <exec_depend>elija_body</exec_depend>
  <exec_depend>elija_caregiver</exec_depend>
  <exec_depend>elija_console</exec_depend>
  <depend>elija_core</depend>
  <exec_depend>elija_evaluation</exec_depend>
  <exec_depend>elija_executive</exec_depend>
  <exec_depend>elija_memory</exec_depend>
  <exec_depend>elija_msgs</exec_depend>
  <exec_depend>elija_perception</exec_depend>
  <exec_depend>elija_reward</exec_depend>
  <exec_depend>elija_ros</exec_depend>
  <exec_depend>elija_synth</exec_depend>
  <exec_depend>python3-jinja2</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-soundfile</exec_depend>
  <exec_depend>python3-tqdm</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rclpy</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
