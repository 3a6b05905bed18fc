# Read after each interface package's project(): adapts its build to the ROS 2 wheels.
set(rosidl_default_generators_DIR ${CMAKE_CURRENT_LIST_DIR})
set(PYTHON_INSTALL_DIR python CACHE INTERNAL "")
set(BUILD_TESTING OFF CACHE BOOL "")
set(CMAKE_INSTALL_MESSAGE NEVER)

# The generated code only copies buffers, so its time goes into parsing the same headers.
add_compile_options(-O0 -w)
add_compile_definitions(NDEBUG)

# The wheels' CMake files name include folders on the machine that built them.
function(drop_missing_includes)
  get_directory_property(targets IMPORTED_TARGETS)
  foreach(target ${targets})
    get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
    if(folders)
      list(FILTER folders EXCLUDE REGEX "^/opt/python/")
      set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${folders}")
    endif()
  endforeach()
endfunction()
cmake_language(DEFER CALL drop_missing_includes)

function(compile_together)
  foreach(part typesupport_fastrtps_c typesupport_c generator_py)
    set_target_properties(${PROJECT_NAME}__rosidl_${part} PROPERTIES
      UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endforeach()
endfunction()
cmake_language(DEFER CALL compile_together)
