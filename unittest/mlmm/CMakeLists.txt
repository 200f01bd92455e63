# fix ani/mm, through the LAMMPS executable.
ani_add_pytest()

if(TARGET lmp)
  file(RELATIVE_PATH lmp ${ANI_ROOT} ${PROJECT_BINARY_DIR}/lmp)
  ani_add_conformance(mlmm.py 1 ${lmp})
  ani_add_conformance(mlmm.py 2 ${lmp} --newton off)
endif()
