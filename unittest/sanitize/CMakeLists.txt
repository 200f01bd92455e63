# The library's tests and the emulated CUDA engine's, under AddressSanitizer and UndefinedBehaviorSanitizer.

ani_need_preparation()
set(built ${ANI_ROOT}/build-asan/unittest)

ani_run_tests_of(${built}/io/test_io AS asan)
# Scalar code on the real model takes minutes here, and reaches nothing that the small models do not.
ani_run_tests_of(${built}/engine/test_engines AS asan FILTER -*MatchesTorchAni/baseline*)
if(TARGET test_emulated)
  ani_run_tests_of(${built}/emulated/test_shim AS asan)
  # Likewise the largest systems.
  ani_run_tests_of(${built}/emulated/test_emulated AS asan
                   FILTER -*MatchesTorchAni*:*Thousands*:*DoesNotSlow*:*BatchEquals*device*:*BatchEquals*double*:*BatchEquals*graph*:*PassesTheGate*:*IsAsAccurate*:*LessSharedMemory*:Choice.Takes*)
endif()
