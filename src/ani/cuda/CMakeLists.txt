# The CUDA engine, or what stands in for it in a build without CUDA.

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
add_library(ani_cuda STATIC card.cpp cuda_engine.cpp kernel_timer.cpp double.cu single.cu)
target_link_libraries(ani_cuda PUBLIC ani_engine PRIVATE ani_cuda_options ani_gpu ani_startup_check CUDA::cudart_static)
