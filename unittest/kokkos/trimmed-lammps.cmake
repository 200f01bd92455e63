# The in-tree build for the tests: as cmake/in-tree.cmake, less the styles that take long to compile and
# that no test uses. The LAMMPS source is left as it is.

set(ANI_SUITES support engine kokkos)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/in-tree.cmake)
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")  # from here on, so for LAMMPS's own sources alone

function(ani_trim_styles variable access)
  if(NOT access STREQUAL "MODIFIED_ACCESS")
    return()
  endif()
  set(kept_kokkos
      "atom_vec_.*" "(angle|bond)_harmonic" "compute_temp(_deform)?" "min_.*" "n(bin|pair).*" pppm verlet
      "fix_(addforce|deform|langevin|minimize|momentum|nph|npt|nve|nvt|property_atom|setforce)"
      "pair_(coul_cut|coul_long|hybrid.*|lj_cut|lj_cut_coul_cut|lj_cut_coul_long)")
  list(JOIN kept_kokkos "|" kept_kokkos)
  set(dropped_kspace "/KSPACE/.*(born|buck|charmm|_cg|dipole|disp|lj_long|msm|stagger|tip4p|tune)[^/]*$")

  get_target_property(sources lammps SOURCES)
  foreach(kind ANGLE BOND COMPUTE DIHEDRAL FIX IMPROPER KSPACE PAIR REGION)
    get_property(headers GLOBAL PROPERTY ${kind})
    foreach(header ${headers})
      if(header MATCHES "${dropped_kspace}" OR (header MATCHES "/src/KOKKOS/[^/]*$"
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
