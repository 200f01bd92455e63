if(NOT TARGET lammps_host)
  return()
endif()

# Registers pair style ani, as lammps-ani's plugin does.
add_library(rival_plugin MODULE rival_plugin.cpp)
target_link_libraries(rival_plugin PRIVATE lammps_host)

ani_add_test(test_lammps
  SOURCES lammps_test.cpp bad_input.cpp changing_atoms.cpp check.cpp choices.cpp hybrids.cpp invariance.cpp
          lammps_ani.cpp mechanics.cpp memory.cpp multiple_steps.cpp refusals.cpp repartition.cpp restarts.cpp
          self_energies.cpp spreads.cpp terms.cpp torchani.cpp
          ${ANI_ROOT}/src/ML-ANI/checks/comparisons.cpp
  LIBRARIES ani_test_support ani_io ani_reference FILTER -TwoGpus.*)
target_compile_definitions(test_lammps PRIVATE ANI_LMP="${ANI_LMP}")
target_include_directories(test_lammps PRIVATE ${ANI_ROOT}/src/ML-ANI)
add_dependencies(test_lammps lmp rival_plugin)

# The largest cases take the slow engines long, and reach nothing in the pair style that the others do not.
file(RELATIVE_PATH lmp ${ANI_ROOT} ${PROJECT_BINARY_DIR}/lmp)
ani_add_lammps_tests(${lmp} ani "engine reference" FILTER Engine*-EngineCase.*ani1x_water*)

ani_add_pytest()

add_subdirectory(upstream)
