# The LAMMPS glue.

# What every pair style shares, whatever its kind of model. It brings no engine with it.
add_library(ani_front_end STATIC
  ani_atom_rows.cpp ani_diagnosis.cpp ani_element_map.cpp ani_masses.cpp ani_model_lookup.cpp ani_options.cpp
  ani_ranks.cpp ani_restart.cpp pair_ani_base.cpp pair_ani_setup.cpp pair_ani_step.cpp
  plugin/installed_potentials.cpp)
target_include_directories(ani_front_end PUBLIC ${ANI_ROOT}/src)
target_link_libraries(ani_front_end PUBLIC lammps_host ani_engine PRIVATE OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})

# pair_style ani and ani/check.
add_library(ani_styles OBJECT
  ani_check.cpp ani_check_comparisons.cpp ani_check_sample.cpp ani_legacy_line.cpp ani_model_loader.cpp pair_ani.cpp)
target_link_libraries(ani_styles PUBLIC ani_front_end ani ani_io)

# Only ani_atom_rows.cpp loops over atoms on every step, and it asks for vectors itself. The rest is messages.
target_compile_options(ani_front_end PRIVATE -O1)
target_compile_options(ani_styles PRIVATE -O1)

if(COMMAND ani_add_plugin)
  add_library(ani_lammps MODULE register_styles.cpp)
  target_link_libraries(ani_lammps PRIVATE ani_styles)
  # lammps-ani's plugin has a class named PairANI too, whose vtable must not stand in for ours.
  target_link_options(ani_lammps PRIVATE LINKER:-Bsymbolic)
  ani_add_plugin(aniplugin ani_lammps)
  add_subdirectory(torch)
endif()
