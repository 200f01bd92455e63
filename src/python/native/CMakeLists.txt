# ml_ani._native: the engines for Python. Only module.cpp knows Python.

add_library(ani_structures STATIC batch.cpp engines.cpp feature_map.cpp lattice.cpp site_list.cpp structure.cpp)
target_include_directories(ani_structures PUBLIC ${ANI_ROOT}/src/python)
target_link_libraries(ani_structures PUBLIC ani ani_setup PRIVATE OpenMP::OpenMP_CXX)

nanobind_add_module(ani_python NB_SUPPRESS_WARNINGS module.cpp)
set_target_properties(ani_python PROPERTIES OUTPUT_NAME _native)
target_link_libraries(ani_python PRIVATE ani_structures OpenMP::OpenMP_CXX)
# LAMMPS's Python module may load the plugin, with the same functions, into this process.
target_link_options(ani_python PRIVATE LINKER:--exclude-libs,ALL)
