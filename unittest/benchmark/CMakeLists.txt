# Timings for whoever tunes the CPU engine. They assert nothing, so the suite only builds and starts them.

if(NOT benchmark_FOUND)
  ani_skip("the benchmarks" "Google Benchmark was not found")
  return()
endif()

add_executable(benchmark_cpu whole_engine.cpp workload.cpp)
target_link_libraries(benchmark_cpu PRIVATE ani_cpu ani_test_structures benchmark::benchmark_main)

get_target_property(instruction_sets ani_cpu INSTRUCTION_SETS)
if(avx2 IN_LIST instruction_sets)
  list(REMOVE_ITEM instruction_sets baseline)  # on x86 it is scalar code, which nobody tunes
endif()
foreach(name ${instruction_sets})
  add_library(benchmark_stages_${name} OBJECT stages.cpp)
  target_compile_definitions(benchmark_stages_${name} PRIVATE ANI_INSTRUCTION_SET="${name}")
  target_link_libraries(benchmark_stages_${name} PRIVATE ani_simd_${name} ani_test_structures benchmark::benchmark)
  target_link_libraries(benchmark_cpu PRIVATE benchmark_stages_${name})
endforeach()

ani_add_check("the stage benchmarks run" DEPENDS benchmark_cpu
              COMMAND benchmark_cpu --benchmark_filter=/dipeptide --benchmark_min_time=0.001)
