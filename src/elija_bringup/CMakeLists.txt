cmake_minimum_required(VERSION 3.20)
project(elija_bringup NONE)

find_package(ament_cmake REQUIRED)
find_package(elija_core REQUIRED)

elija_python_package()
elija_program(elija elija_bringup bin)
install(DIRECTORY ../../config DESTINATION ${PYTHON_INSTALL_DIR}/${PROJECT_NAME})
install(DIRECTORY ../../launch DESTINATION share/${PROJECT_NAME})

ament_package()
