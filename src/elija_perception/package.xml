<?xml version="1.0"?>
<package format="3">
  <name>elija_perception</name>
  <version>0.1.0</version>
  <description>Elija's hearing: the auditory front end, the segmenter and DTW.</description>
  <maintainer email="maintainers@elija.invalid">The Elija project</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <build_depend>pybind11-dev</build_depend>
  <build_depend>python3-dev</build_depend>
  <depend>elija_core</depend>
  <exec_depend>elija_ros</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
