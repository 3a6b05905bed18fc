# Builds each interface package against the ROS 2 wheels in ${ros_prefix}.
include(ExternalProject)

set(stage ${PROJECT_BINARY_DIR}/stage)
get_filename_component(python_folder ${Python3_EXECUTABLE} DIRECTORY)
set(in_ros ${CMAKE_COMMAND} -E env AMENT_PREFIX_PATH=${ros_prefix} "PATH=${python_folder}:$ENV{PATH}")

foreach(source ${root}/src/elija_msgs
    ${PROJECT_SOURCE_DIR}/audio_common_msgs ${PROJECT_SOURCE_DIR}/vision_msgs)
  get_filename_component(package ${source} NAME)
  ExternalProject_Add(${package}
    SOURCE_DIR ${source}
    CONFIGURE_COMMAND ${in_ros} ${CMAKE_COMMAND} <SOURCE_DIR> -G ${CMAKE_GENERATOR} -Wno-dev
      --log-level=WARNING
      -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}
      -DCMAKE_PREFIX_PATH=${ros_prefix}
      -DCMAKE_INSTALL_PREFIX=${stage}
      -DCMAKE_PROJECT_INCLUDE=${PROJECT_SOURCE_DIR}/lean/settings.cmake
      -DPython3_EXECUTABLE=${Python3_EXECUTABLE}
    BUILD_COMMAND ${in_ros} ${CMAKE_COMMAND} --build .
    INSTALL_COMMAND ${in_ros} ${CMAKE_COMMAND} --install . --strip
    BUILD_ALWAYS ON)
  install(DIRECTORY ${stage}/python/${package} DESTINATION . PATTERN *.c EXCLUDE
    PATTERN __pycache__ EXCLUDE)
  # `ros2 interface` and bag writers read the definitions from here.
  install(DIRECTORY ${stage}/share/${package} DESTINATION ${SKBUILD_DATA_DIR}/share
    FILES_MATCHING REGEX "\\.(msg|srv|action|idl|json|xml)$")
endforeach()

install(DIRECTORY ${stage}/lib DESTINATION ${SKBUILD_DATA_DIR} FILES_MATCHING PATTERN *.so)
install(DIRECTORY ${stage}/share/ament_index DESTINATION ${SKBUILD_DATA_DIR}/share
  PATTERN parent_prefix_path EXCLUDE)
