add_library(ani_engine_suite OBJECT
  boundary.cpp derivatives.cpp dispersion.cpp engine_suite.cpp invariance.cpp shapes.cpp status.cpp torchani_cases.cpp)
target_link_libraries(ani_engine_suite PUBLIC ani_test_support ani_reference ani_startup_check ani_io)
target_compile_options(ani_engine_suite PRIVATE -O0)

# The edge engine's own target exists only in a build with libtorch, which these sources do not need.
set(edge ${ANI_ROOT}/src/ani/torch)
ani_add_test(test_engines
  SOURCES plain_matrix_unit.cpp
          test_cpu_engine.cpp test_cpu_kernels.cpp test_edge_engine.cpp test_host_engines.cpp test_host_list.cpp test_terms.cpp
          ${edge}/atom_graph.cpp ${edge}/edge_engine.cpp ${edge}/trial.cpp
  LIBRARIES ani_engine_suite ani_cpu)
set_source_files_properties(plain_matrix_unit.cpp PROPERTIES COMPILE_OPTIONS -O3)

get_target_property(instruction_sets ani_cpu INSTRUCTION_SETS)
foreach(name ${instruction_sets})
  add_library(pack_functions_${name} OBJECT pack_functions.cpp)
  target_compile_definitions(pack_functions_${name} PRIVATE ANI_INSTRUCTION_SET="${name}")
  target_include_directories(pack_functions_${name} PRIVATE ${ANI_ROOT}/unittest)
  target_link_libraries(pack_functions_${name} PRIVATE ani_simd_${name})
  target_link_libraries(test_engines PRIVATE pack_functions_${name})
endforeach()
