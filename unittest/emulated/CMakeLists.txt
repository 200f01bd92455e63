# The CUDA engine's own sources, compiled for the CPU against the emulator in shim/.

if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  ani_skip("the whole suite" "the emulator needs x86-64")  # fibres switch in assembly
  return()
endif()

add_library(ani_cuda_shim STATIC shim/allocations.cpp shim/fibre.cpp shim/grid.cpp shim/runtime.cpp
            shim/streams.cpp shim/tensor_core.cpp)
target_include_directories(ani_cuda_shim BEFORE PUBLIC shim)
target_link_libraries(ani_cuda_shim PRIVATE ani_terms)
target_compile_options(ani_cuda_shim PRIVATE -O2)
set_source_files_properties(shim/tensor_core.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-sanitize=all")  # tests spend their time here

# Objects are linked before libraries, so these take the place of ani_cuda wherever both are named.
set(cuda ${ANI_ROOT}/src/ani/cuda)
get_directory_property(sources DIRECTORY ${cuda} DEFINITION ANI_CUDA_SOURCES)
list(TRANSFORM sources PREPEND ${cuda}/)
add_library(ani_cuda_emulated OBJECT ${sources})
list(FILTER sources INCLUDE REGEX "\\.cu$")
set_source_files_properties(${sources} ../gpu/test_tensor_core.cu PROPERTIES LANGUAGE CXX COMPILE_OPTIONS "-x;c++")
target_link_libraries(ani_cuda_emulated PUBLIC ani_cuda_shim ani_gpu ani_startup_check ${CMAKE_DL_LIBS})
target_compile_options(ani_cuda_emulated PRIVATE -fno-math-errno $<$<CONFIG:Release>:-O2>)

ani_add_test(test_shim SOURCES test_shim.cpp LIBRARIES ani_cuda_shim ani_terms)
ani_add_test(test_emulated
  SOURCES ../gpu/device_system.cpp ../gpu/test_cuda.cpp ../gpu/test_paths.cpp ../gpu/test_tensor_core.cu
          test_gate.cpp test_portable_product.cpp test_resources.cpp
  LIBRARIES ani_cuda_emulated ani_engine_suite)
ani_add_test(test_machines SOURCES test_machines.cpp LIBRARIES ani_cuda_emulated ani ani_test_support)

add_executable(gpu_benchmark_emulated EXCLUDE_FROM_ALL
  ../gpu/benchmark.cpp ../gpu/device_system.cpp ../gpu/periodic_list.cpp ../gpu/without_cublas.cpp)
target_link_libraries(gpu_benchmark_emulated PRIVATE ani_cuda_emulated ani_io ani_test_structures)

if(TARGET ani_styles AND COMMAND ani_add_plugin)
  set(folder ${PROJECT_BINARY_DIR}-emulated)
  add_library(ani_lammps_emulated MODULE)
  target_link_libraries(ani_lammps_emulated PRIVATE ani_registration ani_styles ani_cuda_emulated)
  target_link_options(ani_lammps_emulated PRIVATE LINKER:-Bsymbolic)
  ani_add_plugin(aniplugin_emulated ani_lammps_emulated DIRECTORY ${folder} NAME aniplugin)
  ani_add_launcher(lmp_emulated DIRECTORY ${folder} PLUGIN_PATH ${folder} DEPENDS aniplugin_emulated)

  add_dependencies(suite_emulated lmp_emulated)
  file(RELATIVE_PATH lmp ${ANI_ROOT} ${folder}/lmp)
  ani_add_lammps_tests(${lmp} ani "device cuda" FILTER Engine*:TwoGpus.*-EngineCase.*ani1x_water*)
  ani_add_conformance(conformance.py 1 ${lmp} --options "device cuda path plain" --precision single
                      --checks core,centroid,ensemble)
  foreach(path tensor graph)
    ani_add_conformance(conformance.py 1 ${lmp} --options "device cuda path ${path}" --precision single --checks core)
  endforeach()
  ani_add_conformance(conformance.py 1 ${lmp} --options "device cuda" --precision double --checks core,centroid)
endif()
