# What unittest/gpu/run runs on a card. unittest/emulated builds the same sources for the emulator.

add_executable(repeat_members repeat_members.cpp)
target_link_libraries(repeat_members PRIVATE ani_io ani_test_structures)

if(NOT ANI_HAVE_CUDA)
  ani_skip("the CUDA engine" "nvcc was not found, or ML_ANI_CUDA is off")
  return()
endif()

ani_add_test_program(test_cuda SOURCES device_system.cpp test_cuda.cpp test_paths.cpp test_tensor_core.cu
                     LIBRARIES ani_cuda ani_engine_suite CUDA::cudart_static)

add_executable(gpu_benchmark benchmark.cpp device_system.cpp periodic_list.cpp)
target_link_libraries(gpu_benchmark PRIVATE ani_cuda ani_io ani_test_structures CUDA::cudart_static)
if(TARGET CUDA::cublas)
  target_sources(gpu_benchmark PRIVATE cublas_baseline.cpp)
  target_link_libraries(gpu_benchmark PRIVATE CUDA::cublas)
else()
  target_sources(gpu_benchmark PRIVATE without_cublas.cpp)
endif()

# Fails to build if a single-precision kernel spills registers. A user's build must not, whatever its nvcc.
add_library(no_spills OBJECT EXCLUDE_FROM_ALL ${ANI_ROOT}/src/ani/cuda/single.cu
            ${ANI_ROOT}/src/ani/cuda/split_networks.cu)
target_link_libraries(no_spills PRIVATE ani_cuda_options ani_terms)
target_compile_options(no_spills PRIVATE --ptxas-options=--warn-on-spills,--warning-as-error)

add_dependencies(suite_gpu gpu_benchmark no_spills test_cuda)
execute_process(COMMAND nvidia-smi --list-gpus OUTPUT_VARIABLE cards ERROR_QUIET)
if(cards MATCHES GPU)
  ani_run_tests_of(test_cuda)
else()
  ani_skip("the CUDA engine on a card" "there is no GPU")
endif()
