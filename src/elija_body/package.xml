<?xml version="1.0"?>
<package format="3">
  <name>elija_body</name>
  <version>0.1.0</version>
  <description>Elija's microphone, loudspeaker, face and eyes.</description>
  <maintainer email="maintainers@elija.invalid">The Elija project</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <depend>elija_core</depend>
  <exec_depend>elija_msgs</exec_depend>
  <exec_depend>elija_ros</exec_depend>
  <exec_depend>audio_common_msgs</exec_depend>
  <exec_depend>portaudio19-dev</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-soundfile</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>vision_msgs</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
