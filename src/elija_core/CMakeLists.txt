cmake_minimum_required(VERSION 3.20)
project(elija_core NONE)

find_package(ament_cmake REQUIRED)
include(cmake/elija.cmake)

elija_python_package()
install(DIRECTORY include DESTINATION share/${PROJECT_NAME})

ament_package(CONFIG_EXTRAS cmake/elija.cmake)
