add_library(ani_engine_suite OBJECT
  boundary.cpp derivatives.cpp engine_suite.cpp invariance.cpp shapes.cpp status.cpp torchani_cases.cpp)
target_link_libraries(ani_engine_suite PUBLIC ani_test_support ani_reference ani_startup_check ani_io)
target_compile_options(ani_engine_suite PRIVATE -O0)

ani_add_test(test_engines SOURCES test_cpu_engine.cpp test_cpu_kernels.cpp test_host_engines.cpp test_terms.cpp
  LIBRARIES ani_engine_suite ani_cpu)
