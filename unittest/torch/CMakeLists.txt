# The tests are in Python: see suite.sh.

if(NOT TARGET libtorch)
  return()
endif()
add_library(custom_operators MODULE EXCLUDE_FROM_ALL custom_operators.cpp)
target_link_libraries(custom_operators PRIVATE libtorch)
target_compile_options(custom_operators PRIVATE -O0)
