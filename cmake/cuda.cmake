# Enables CUDA if nvcc is there, and sets ANI_HAVE_CUDA.

ani_setting(ML_ANI_CUDA AUTO STRING "Build the CUDA engine: AUTO, ON or OFF")
set(ANI_HAVE_CUDA OFF)
if(NOT ML_ANI_CUDA)
  return()
endif()

find_program(CMAKE_CUDA_COMPILER NAMES $ENV{CUDACXX} nvcc HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES bin)
if(NOT CMAKE_CUDA_COMPILER)
  if(NOT ML_ANI_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "ML_ANI_CUDA is on, but nvcc was not found. Put it on PATH or set CUDA_HOME.")
  endif()
  return()
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE cards
                  RESULT_VARIABLE no_card ERROR_QUIET)
  if(no_card EQUAL 0)
    string(REPLACE "." "" cards "${cards}")
    string(REGEX MATCHALL "[0-9]+" cards "${cards}")
    list(REMOVE_DUPLICATES cards)
  else()
    set(cards 80-real 90)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${cards}" CACHE STRING "CUDA architectures")
endif()

set(CMAKE_CUDA_STANDARD 17)
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
set(ANI_HAVE_CUDA ON)
