# The library, which knows no LAMMPS. One target per layer: each may use only those that it links.

add_library(ani_terms INTERFACE)
target_include_directories(ani_terms INTERFACE ${ANI_ROOT}/src)

add_library(ani_model STATIC network.cpp potential.cpp)
target_link_libraries(ani_model PUBLIC ani_terms)

add_library(ani_engine STATIC charges.cpp cluster.cpp engine.cpp host_list.cpp serial_tally.cpp)
target_link_libraries(ani_engine PUBLIC ani_model PRIVATE OpenMP::OpenMP_CXX)

add_library(ani_reference STATIC reference/reference_dispersion.cpp reference/reference_engine.cpp)
target_link_libraries(ani_reference PUBLIC ani_engine)

add_library(ani_startup_check STATIC startup_check.cpp)
target_link_libraries(ani_startup_check PUBLIC ani_engine PRIVATE ani_reference)

add_subdirectory(cpu)
add_subdirectory(gpu)
add_subdirectory(cuda)

add_library(ani STATIC factory.cpp)
target_link_libraries(ani PUBLIC ani_cpu ani_cuda ani_reference ani_startup_check)

add_subdirectory(io)
add_subdirectory(setup)
target_link_libraries(ani PUBLIC ani_io ani_setup)
