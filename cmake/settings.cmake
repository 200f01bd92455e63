# What every build of ML-ANI's sources shares, as a plugin or inside LAMMPS.

get_filename_component(ANI_ROOT ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)

# A cache variable that the environment can set too, so that it passes through examples/run.
function(ani_setting name default type help)
  if(DEFINED ENV{${name}})
    set(${name} "$ENV{${name}}" CACHE ${type} "${help}" FORCE)
  else()
    set(${name} "${default}" CACHE ${type} "${help}")
  endif()
endfunction()

if(NOT CMAKE_CXX_STANDARD)
  set(CMAKE_CXX_STANDARD 17)
endif()
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")

find_program(ANI_CCACHE ccache)
if(ANI_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With paths relative to the checkout, all checkouts share their objects.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${ANI_ROOT} CCACHE_NOHASHDIR=1 ${ANI_CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()
