# ML-ANI's targets inside LAMMPS's build, in a folder of their own so that their settings stay here.

if(CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")  # only the Kokkos sources are for nvcc
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:$<$<NOT:$<BOOL:$<TARGET_PROPERTY:ANI_USES_KOKKOS>>>:--host-only>>)
endif()

include(../library.cmake)
include(../host.cmake)
add_subdirectory(${ANI_ROOT}/src src)

if(PKG_KOKKOS)
  add_library(host_kokkos INTERFACE IMPORTED GLOBAL)
  add_subdirectory(${ANI_ROOT}/kokkos kokkos)
endif()

if(ANI_SUITES)
  find_package(GTest REQUIRED)
  enable_testing()
  add_subdirectory(${ANI_ROOT}/unittest unittest EXCLUDE_FROM_ALL)
endif()
