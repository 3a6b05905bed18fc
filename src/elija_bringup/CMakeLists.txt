cmake_minimum_required(VERSION 3.20)
project(elija_bringup NONE)

find_package(ament_cmake REQUIRED)
find_package(elija_core REQUIRED)

elija_python_package()
install(DIRECTORY ../../launch DESTINATION share/${PROJECT_NAME})

ament_package()
