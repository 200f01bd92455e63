# Builds ML-ANI into LAMMPS, with no change to LAMMPS's files. Add to LAMMPS's own cmake command:
#   -D CMAKE_PROJECT_lammps_INCLUDE=/path/to/ml-ani/cmake/in-tree.cmake
# LAMMPS includes this file before it has defined anything, so the joining is deferred to its end.

include(${CMAKE_CURRENT_LIST_DIR}/settings.cmake)
get_filename_component(ANI_HOST_SOURCE ${CMAKE_SOURCE_DIR} DIRECTORY)
include(${ANI_ROOT}/cmake/lammps-version.cmake)
ani_check_lammps_version(${ANI_HOST_SOURCE})
include(${ANI_ROOT}/cmake/cuda.cmake)
include(${ANI_ROOT}/cmake/kokkos-version.cmake)
add_subdirectory(${ANI_ROOT}/cmake/in-tree ml-ani)

file(GLOB ani_headers CONFIGURE_DEPENDS ${ANI_ROOT}/src/ML-ANI/*.h)
foreach(ani_header ${ani_headers})
  file(STRINGS ${ani_header} ani_guard REGEX "^#ifdef [A-Z]+_CLASS$")
  string(REGEX REPLACE "#ifdef ([A-Z]+)_CLASS" "\\1" ani_kind "${ani_guard}")
  set_property(GLOBAL APPEND PROPERTY ${ani_kind} ${ani_header})
endforeach()
if(PKG_KOKKOS)
  set_property(GLOBAL APPEND PROPERTY PAIR ${ANI_ROOT}/kokkos/pair_ani_kokkos.h)
endif()

function(ani_join_lammps)
  ani_describe_host(${LAMMPS_SIZES} "${BUILD_MPI}" ${CMAKE_CXX_STANDARD})
  # Only the files that list styles see our headers, so the rest of a finished build stays as it is.
  get_property(lists GLOBAL PROPERTY LAMMPS_STYLE_SOURCES)  # from 30Sep2026 on, LAMMPS generates them
  if(NOT lists)
    set(lists force.cpp input.cpp lammps.cpp modify.cpp)
    list(TRANSFORM lists PREPEND ${LAMMPS_SOURCE_DIR}/)
  endif()
  set_property(SOURCE ${lists} APPEND PROPERTY INCLUDE_DIRECTORIES ${ANI_ROOT}/src ${ANI_ROOT}/src/ML-ANI ${ANI_ROOT}/kokkos)
  target_compile_features(lammps PRIVATE cxx_std_17)  # 29Aug2024 asks only for C++11
  target_sources(lammps PRIVATE $<TARGET_OBJECTS:ani_front_end> $<TARGET_OBJECTS:ani_styles>)
  add_library(ani_link_only INTERFACE IMPORTED)
  target_link_libraries(ani_link_only INTERFACE $<LINK_ONLY:ani> $<LINK_ONLY:ani_gpu> ${CMAKE_DL_LIBS})
  target_link_libraries(lammps PRIVATE ani_link_only)
  if(PKG_KOKKOS)
    get_target_property(kokkos lammps LINK_LIBRARIES)
    list(FILTER kokkos INCLUDE REGEX "[Kk]okkos|KOKKOS")
    target_link_libraries(host_kokkos INTERFACE ${kokkos})
    target_compile_features(host_kokkos INTERFACE cxx_std_${CMAKE_CXX_STANDARD})
    # The precision and layout are private definitions of LAMMPS's.
    target_compile_definitions(ani_kokkos PRIVATE $<TARGET_PROPERTY:lammps,COMPILE_DEFINITIONS>)
    target_include_directories(ani_kokkos SYSTEM PRIVATE ${LAMMPS_SOURCE_DIR}/KOKKOS)
    target_sources(lammps PRIVATE $<TARGET_OBJECTS:ani_portable> $<TARGET_OBJECTS:ani_kokkos>)
  endif()

  file(CREATE_LINK ${ANI_ROOT}/potentials ${CMAKE_BINARY_DIR}/ani-potentials SYMBOLIC)
  set(beside_binary $<IF:$<BOOL:${BUILD_SHARED_LIBS}>,${CMAKE_INSTALL_LIBDIR},${CMAKE_INSTALL_BINDIR}>)
  install(DIRECTORY ${ANI_ROOT}/potentials/ DESTINATION ${beside_binary}/ani-potentials)
endfunction()
cmake_language(DEFER CALL ani_join_lammps)
