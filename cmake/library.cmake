# How our sources are compiled, what they depend on, and the library in src/ani.

if(NOT CMAKE_CXX_STANDARD OR CMAKE_CXX_STANDARD LESS 17)
  set(CMAKE_CXX_STANDARD 17)
endif()
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")

find_program(ANI_CCACHE ccache)
foreach(launcher CMAKE_CXX_COMPILER_LAUNCHER CMAKE_CUDA_COMPILER_LAUNCHER)
  if(ANI_CCACHE AND NOT ${launcher})
    # With paths relative to the checkout, all checkouts share their objects.
    set(${launcher} env CCACHE_BASEDIR=${ANI_ROOT} CCACHE_NOHASHDIR=1 ${ANI_CCACHE})
  endif()
endforeach()

include(${ANI_ROOT}/cmake/dependencies.cmake)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_subdirectory(${ANI_ROOT}/src/ani src/ani)
