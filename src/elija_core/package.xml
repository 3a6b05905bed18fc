<?xml version="1.0"?>
<package format="3">
  <name>elija_core</name>
  <version>0.1.0</version>
  <description>The values that Elija's nodes exchange, and the Protocols of their cores.</description>
  <maintainer email="maintainers@elija.invalid">The Elija project</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>ament_cmake_python</buildtool_depend>
  <buildtool_export_depend>ament_cmake_python</buildtool_export_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
