<?xml version="1.0"?>
<package format="3">
  <name>elija_ros</name>
  <version>0.1.0</version>
  <description>What binds a ROS-free core to the graph: conversion, services, topics and the base node.</description>
  <maintainer email="maintainers@elija.invalid">The Elija project</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <depend>elija_core</depend>
  <exec_depend>elija_msgs</exec_depend>
  <exec_depend>audio_common_msgs</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-psutil</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rosidl_parser</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
