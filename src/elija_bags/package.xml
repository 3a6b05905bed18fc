<?xml version="1.0"?>
<package format="3">
  <name>elija_bags</name>
  <version>0.1.0</version>
  <description>Recording a lesson as a bag, replaying it and exporting it.</description>
  <maintainer email="maintainers@elija.invalid">The Elija project</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <exec_depend>elija_body</exec_depend>
  <depend>elija_core</depend>
  <exec_depend>elija_ros</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-soundfile</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
