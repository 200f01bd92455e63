# What pip builds: the engines as a Python module, the shipped model and, with ML_ANI_LAMMPS, the bundled LAMMPS.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
add_subdirectory(src/python/native)
add_custom_target(wheel_content DEPENDS ani_python)

# A wheel holds no links, so ani-potentials is the folder itself.
install(TARGETS ani_python LIBRARY DESTINATION ml_ani COMPONENT wheel)
install(DIRECTORY potentials/ DESTINATION ml_ani/ani-potentials COMPONENT wheel)

if(ML_ANI_LAMMPS)
  add_dependencies(wheel_content lmp)
  install(TARGETS aniplugin ani_lammps LIBRARY DESTINATION ml_ani COMPONENT wheel)
  install(PROGRAMS ${ANI_LMP} ${ANI_HOST_BUILD}/liblammps.so.0 DESTINATION ml_ani/lammps COMPONENT wheel)
  install(FILES ${ANI_HOST_SOURCE}/LICENSE DESTINATION ml_ani/lammps COMPONENT wheel)
  install(PROGRAMS src/python/lmp-ani DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
  install(DIRECTORY examples docs DESTINATION ${SKBUILD_DATA_DIR}/share/ml-ani COMPONENT wheel USE_SOURCE_PERMISSIONS
          PATTERN __pycache__ EXCLUDE PATTERN runs EXCLUDE PATTERN benchmark EXCLUDE)
endif()
