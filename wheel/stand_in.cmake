# Builds the messages of a package that has no wheel. They need ${dependencies}.
foreach(package ament_cmake ${dependencies} rosidl_default_generators)
  find_package(${package} REQUIRED)
endforeach()
file(GLOB interfaces RELATIVE ${PROJECT_SOURCE_DIR} msg/*.msg)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES ${dependencies})
ament_package()
