# The build behind `pip install .`. Under colcon, each package in src/ builds itself instead.
cmake_minimum_required(VERSION 3.20)
project(elija CXX)

set(root ${PROJECT_SOURCE_DIR}/..)
include(${root}/src/elija_core/cmake/elija.cmake)
find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Module)

elija_kernel(${root}/src/elija_synth _kernel elija_synth)
elija_kernel(${root}/src/elija_perception _native elija_perception)
if(NOT SKBUILD_STATE STREQUAL "editable")
  install(DIRECTORY ${root}/config DESTINATION elija)
endif()

# pip has installed the message generators wherever there are ROS wheels.
execute_process(
  COMMAND ${Python3_EXECUTABLE} -c
    "import pathlib, rosidl_adapter; print(pathlib.Path(rosidl_adapter.__file__).parents[4])"
  OUTPUT_VARIABLE ros_prefix OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
option(ELIJA_ROS "Build the ROS 2 messages" ON)
if(ELIJA_ROS AND ros_prefix)
  include(messages.cmake)
  # `ros2 launch elija_bringup` finds these once the venv is on AMENT_PREFIX_PATH.
  set(share ${SKBUILD_DATA_DIR}/share)
  install(DIRECTORY ${root}/launch DESTINATION ${share}/elija_bringup FILES_MATCHING PATTERN *.py)
  file(TOUCH ${PROJECT_BINARY_DIR}/elija_bringup)
  install(FILES ${PROJECT_BINARY_DIR}/elija_bringup
    DESTINATION ${share}/ament_index/resource_index/packages)
else()
  message(STATUS "Building without ROS 2: only --in-process will run")
endif()
