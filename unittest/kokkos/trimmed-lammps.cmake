# The in-tree build for the tests: as cmake/in-tree.cmake, but quick to compile. LAMMPS's own sources are not
# optimised, their headers are precompiled, and costly styles that no test uses are left out.

set(ANI_TRIMMED_LAMMPS ON)
set(ANI_SUITES support engine kokkos)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/in-tree.cmake)
set(CMAKE_CXX_FLAGS_RELEASE "-O0 -DNDEBUG")  # from here on, so for LAMMPS's own sources alone

function(ani_trim_styles variable access)
  if(NOT access STREQUAL "MODIFIED_ACCESS")
    return()
  endif()
  set(kept_kokkos
      "(angle|bond)_harmonic" "compute_temp(_deform)?" pppm
      "fix_(addforce|deform|langevin|minimize|momentum|nph|npt|nve|nvt|property_atom|setforce|shake)"
      "pair_(coul_cut|coul_long|hybrid.*|lj_cut|lj_cut_coul_cut|lj_cut_coul_long)")
  list(JOIN kept_kokkos "|" kept_kokkos)
  set(dropped
      "/KSPACE/.*(born|buck|charmm|_cg|dipole|disp|lj_long|msm|stagger|tip4p|tune)[^/]*$" "/FEP/pair_"
      "/EXTRA-MOLECULE/(angle|bond)_" "/RIGID/fix_rigid_(n|.*_n)")
  list(JOIN dropped "|" dropped)

  get_target_property(sources lammps SOURCES)
  foreach(kind ANGLE BOND COMPUTE DIHEDRAL FIX IMPROPER KSPACE PAIR REGION)
    get_property(headers GLOBAL PROPERTY ${kind})
    foreach(header ${headers})
      if(header MATCHES "${dropped}" OR (header MATCHES "^${LAMMPS_SOURCE_DIR}/KOKKOS/"
                                         AND NOT header MATCHES "/(${kept_kokkos})_kokkos.h$"))
        string(REGEX REPLACE "h$" "cpp" source ${header})
        list(REMOVE_ITEM headers ${header})
        list(REMOVE_ITEM sources ${source})
      endif()
    endforeach()
    set_property(GLOBAL PROPERTY ${kind} ${headers})
  endforeach()
  set_property(TARGET lammps PROPERTY SOURCES ${sources})
endfunction()

# LAMMPS sets this variable once it knows all styles, just before it writes their lists.
variable_watch(LAMMPS_STYLE_HEADERS_DIR ani_trim_styles)

# A target has one precompiled header, and loading Kokkos's would slow the sources that do not need it.
function(ani_precompile_headers)
  get_target_property(sources lammps SOURCES)
  set(kokkos_sources ${sources})
  list(FILTER kokkos_sources INCLUDE REGEX "^${LAMMPS_SOURCE_DIR}/KOKKOS/")
  list(REMOVE_ITEM sources ${kokkos_sources})
  add_library(lammps_kokkos OBJECT ${kokkos_sources})
  foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES)
    set_property(TARGET lammps_kokkos PROPERTY ${property} $<TARGET_PROPERTY:lammps,${property}>)
  endforeach()
  set_property(TARGET lammps PROPERTY SOURCES ${sources} $<TARGET_OBJECTS:lammps_kokkos>)

  target_precompile_headers(lammps PRIVATE ${LAMMPS_SOURCE_DIR}/pointers.h <algorithm> <cmath> <cstring> <map>)
  target_precompile_headers(lammps_kokkos PRIVATE ${LAMMPS_SOURCE_DIR}/KOKKOS/kokkos_type.h)
  set_source_files_properties(${LAMMPS_SOURCE_DIR}/KSPACE/ewald.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
  set_target_properties(lammps lammps_kokkos PROPERTIES POSITION_INDEPENDENT_CODE ON)
  if(ANI_CCACHE)  # what ccache needs to be told before it caches a precompiled header and what is built on it
    set_property(TARGET lammps lammps_kokkos PROPERTY CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${ANI_ROOT} CCACHE_DEPEND=1
                 CCACHE_INODECACHE=1 CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_ctime,include_file_mtime ${ANI_CCACHE})
  endif()
endfunction()
cmake_language(DEFER CALL ani_precompile_headers)
