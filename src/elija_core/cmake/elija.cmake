# What Elija's packages share in their builds, under pip and under colcon.

# The pybind11 module `name` from a package's cpp/ folder, installed in `destination`.
# The kernels pick their vector width at run time, so there is no -march.
function(elija_kernel package name destination)
  find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Module)
  # NumPy 2 needs a newer pybind11 than some systems have, so pip's comes first.
  execute_process(COMMAND ${Python3_EXECUTABLE} -m pybind11 --cmakedir
    OUTPUT_VARIABLE from_pip OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(pybind11 2.12 CONFIG REQUIRED HINTS ${from_pip})
  file(GLOB sources CONFIGURE_DEPENDS ${package}/cpp/*.cpp)
  pybind11_add_module(${name} NO_EXTRAS ${sources})
  target_include_directories(${name} PRIVATE
    ${package}/cpp ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../include)
  target_compile_features(${name} PRIVATE cxx_std_17)
  target_compile_options(${name} PRIVATE -O3 -fno-math-errno -ffp-contract=fast -Wno-psabi)
  install(TARGETS ${name} LIBRARY DESTINATION ${destination})
endfunction()

# Under colcon: the project's Python package, with `ros2 run PACKAGE node` if it has a node.
macro(elija_python_package)
  find_package(ament_cmake_python REQUIRED)
  ament_python_install_package(${PROJECT_NAME})
  if(EXISTS ${PROJECT_SOURCE_DIR}/${PROJECT_NAME}/node.py)
    elija_program(node ${PROJECT_NAME}.node lib/${PROJECT_NAME})
  endif()
endmacro()

# A program that runs a Python module.
function(elija_program name module destination)
  file(WRITE ${PROJECT_BINARY_DIR}/${name} "#!/bin/sh\nexec python3 -m ${module} \"$@\"\n")
  install(PROGRAMS ${PROJECT_BINARY_DIR}/${name} DESTINATION ${destination})
endfunction()
