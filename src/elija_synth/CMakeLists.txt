cmake_minimum_required(VERSION 3.20)
project(elija_synth CXX)

find_package(ament_cmake REQUIRED)
find_package(elija_core REQUIRED)

elija_python_package()
elija_kernel(${PROJECT_SOURCE_DIR} _kernel ${PYTHON_INSTALL_DIR}/${PROJECT_NAME})

ament_package()
