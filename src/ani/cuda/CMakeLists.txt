# The CUDA engine, or what stands in for it in a build without CUDA.

# The emulator compiles the same sources.
set(ANI_CUDA_SOURCES card.cpp cuda_engine.cpp gate.cpp kernel_timer.cpp path_cache.cpp path_chooser.cpp replayer.cpp
    double.cu single.cu split_networks.cu)

if(NOT ANI_HAVE_CUDA)
  add_library(ani_cuda STATIC without_cuda.cpp)
  target_link_libraries(ani_cuda PUBLIC ani_engine)
  return()
endif()

# Division and square roots may be two units off in the last place, and denormal floats are flushed.
# Logarithms, sines and cosines keep their accuracy, which --use_fast_math would not leave them.
add_library(ani_cuda_options INTERFACE)
target_compile_options(ani_cuda_options INTERFACE
                       "$<$<COMPILE_LANGUAGE:CUDA>:--ftz=true;--prec-div=false;--prec-sqrt=false>")

# The static runtime opens the driver when it is first used, so the plugin loads where there is none.
add_library(ani_cuda STATIC ${ANI_CUDA_SOURCES})
target_link_libraries(ani_cuda PUBLIC ani_engine
                      PRIVATE ani_cuda_options ani_gpu ani_startup_check CUDA::cudart_static ${CMAKE_DL_LIBS})
