cmake_minimum_required(VERSION 3.20)
project(elija_console NONE)

find_package(ament_cmake REQUIRED)
find_package(elija_core REQUIRED)

elija_python_package()

ament_package()
