cmake_minimum_required(VERSION 3.20)
project(elija NONE)

find_package(ament_cmake REQUIRED)
find_package(elija_core REQUIRED)

elija_python_package()
elija_program(elija elija bin)
install(DIRECTORY ../../config DESTINATION ${PYTHON_INSTALL_DIR}/${PROJECT_NAME})

ament_package()
