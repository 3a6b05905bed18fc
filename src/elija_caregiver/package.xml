<?xml version="1.0"?>
<package format="3">
  <name>elija_caregiver</name>
  <version>0.1.0</version>
  <description>A simulated caregiver, who hears only Elija's audio.</description>
  <maintainer email="maintainers@elija.invalid">The Elija project</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <depend>elija_core</depend>
  <exec_depend>elija_ros</exec_depend>
  <exec_depend>libespeak-ng1</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-soundfile</exec_depend>
  <exec_depend>python3-tqdm</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
