# Adds ani/kk to the plugin. It is compiled exactly as the host compiled its own KOKKOS styles, and
# takes every Kokkos symbol from the host, since a process can have only one Kokkos runtime.

load_cache(${ANI_HOST_BUILD} READ_WITH_PREFIX HOST_ CMAKE_CXX_COMPILER Kokkos_DIR)

# Sets host_options to the names of the host's KOKKOS_ENABLE_ macros, in lower case.
function(ani_read_host_options)
  separate_arguments(folders UNIX_COMMAND "${host_INCLUDES}")
  list(TRANSFORM folders REPLACE "^-I" "")
  find_file(config KokkosCore_config.h PATHS ${folders} NO_DEFAULT_PATH NO_CACHE REQUIRED)
  file(STRINGS ${config} options REGEX "^#define KOKKOS_ENABLE_")
  string(REPLACE "#define KOKKOS_ENABLE_" "" options "${options}")
  string(TOLOWER "${options}" options)
  list(TRANSFORM options REPLACE "^threads$" pthreads)
  set(host_options ${options} PARENT_SCOPE)
endfunction()

ani_read_host_options()
if(NOT HOST_BUILD_SHARED_LIBS)
  set(obstacle "its Kokkos is linked into the executable (BUILD_SHARED_LIBS is off)")
elseif(host_options MATCHES "(cuda|hip)_relocatable_device_code")
  set(obstacle "its device code is relocatable, and must be linked in one piece")
elseif("sycl" IN_LIST host_options)
  set(obstacle "SYCL makes its device code while it links, and the plugin has another linker")
endif()
if(obstacle)
  message(WARNING "The plugin will have ani but not ani/kk. It cannot share this LAMMPS's Kokkos: ${obstacle}. "
                  "An in-tree build has no such limit (docs/kokkos.md).")
  return()
endif()

# What the stub compares with the LAMMPS that loads it.
foreach(api cuda hip openmp pthreads serial)
  if(api IN_LIST host_options)
    set(back_end ${api})
    break()
  endif()
endforeach()
load_cache(${ANI_HOST_BUILD} READ_WITH_PREFIX HOST_ KOKKOS_PREC KOKKOS_LAYOUT)
if(NOT host_DEFINES MATCHES "LMP_KOKKOS_LAYOUT")  # before 2026 there is no choice
  set(HOST_KOKKOS_PREC double)
  set(HOST_KOKKOS_LAYOUT none)
endif()
string(TOLOWER "${HOST_KOKKOS_PREC}" precision)
string(TOLOWER "${HOST_KOKKOS_LAYOUT}" layout)
target_compile_definitions(aniplugin PRIVATE ANI_KOKKOS_API="${back_end}" ANI_KOKKOS_PRECISION="${precision}"
                                             ANI_KOKKOS_LAYOUT="${layout}")

add_library(host_kokkos INTERFACE IMPORTED)
string(REGEX REPLACE "(^| )(-std=[^ ]+|-O[0-3s]|-include [^ ]*/cmake_pch.hxx)" "" flags "${host_FLAGS}")
string(REGEX REPLACE "(^| )-I" " -isystem " includes "${host_INCLUDES}")
target_compile_options(host_kokkos INTERFACE "SHELL:${host_DEFINES} ${includes} ${flags}")
target_link_libraries(host_kokkos INTERFACE lammps_host)
add_subdirectory(kokkos)

set(compiler ${HOST_CMAKE_CXX_COMPILER})
if(back_end STREQUAL "cuda" AND flags MATCHES "(^| )-arch=sm" AND NOT compiler MATCHES "nvcc")
  find_program(wrapper nvcc_wrapper HINTS ${ANI_HOST_SOURCE}/lib/kokkos/bin ${HOST_Kokkos_DIR}/../../../bin
               NO_CACHE REQUIRED)
  set(compiler env NVCC_WRAPPER_DEFAULT_COMPILER=${compiler} ${wrapper})
endif()
if(NOT compiler STREQUAL CMAKE_CXX_COMPILER)
  set_property(TARGET ani_portable ani_kokkos PROPERTY CXX_COMPILER_LAUNCHER ${ANI_ROOT}/cmake/swap-compiler ${compiler} --)
endif()

target_sources(ani_lammps PRIVATE $<TARGET_OBJECTS:ani_portable> $<TARGET_OBJECTS:ani_kokkos>)
target_link_libraries(ani_lammps PRIVATE ani_gpu)
# Kokkos's headers define variables too, and those must be the host's.
target_link_options(ani_lammps PRIVATE LINKER:--export-dynamic-symbol=_ZN6Kokkos*,--export-dynamic-symbol=_ZZN6Kokkos*)
if(back_end STREQUAL "cuda" AND ANI_HAVE_CUDA)
  # A kernel can be launched only by the runtime that registered it, so take the host's, not a static one.
  target_link_libraries(ani_lammps PRIVATE CUDA::cudart)
endif()
