# Stands in for the package of this name, without the C++ generators, which rclpy doesn't use.
find_package(rosidl_core_generators REQUIRED)
foreach(dependency action_msgs service_msgs)
  find_package(${dependency} REQUIRED)
endforeach()

macro(rosidl_generate_interfaces)
  list(FILTER AMENT_EXTENSIONS_rosidl_generate_idl_interfaces EXCLUDE REGEX "_cpp:")
  _rosidl_generate_interfaces(${ARGV})
endmacro()
