add_library(ani_cpu STATIC aligned_array.cpp atom_sums.cpp chunk_plan.cpp cpu_engine.cpp instruction_set.cpp
  power_fit.cpp)
target_link_libraries(ani_cpu PUBLIC ani_engine PRIVATE OpenMP::OpenMP_CXX)

# Compiles the kernels for one instruction set. Highway's pragmas select it, not -march, which would also
# change the standard library's templates that all files share.
function(ani_add_kernels name highway_setting)
  add_library(ani_simd_${name} INTERFACE)
  target_link_libraries(ani_simd_${name} INTERFACE ani_engine hwy::hwy)
  target_compile_definitions(ani_simd_${name} INTERFACE HWY_COMPILE_ONLY_STATIC ${highway_setting})
  target_compile_options(ani_simd_${name} INTERFACE
    -ffp-contract=fast -fno-math-errno -fno-trapping-math -fno-tree-vectorize $<$<CONFIG:Release>:-O2>
    # GCC 12 mistakes its own intrinsics' undefined lanes for uninitialised variables.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>
    # It can also take a loop's address for a null pointer, and then drop the call that holds the loop.
    -fno-delete-null-pointer-checks
    # These checks would put every temporary pack in memory, and take minutes to compile.
    "$<$<CONFIG:Sanitize>:-g0;-fno-sanitize-address-use-after-scope;-fno-sanitize=null,alignment,object-size,pointer-overflow,vptr>")

  add_library(ani_cpu_${name} OBJECT simd/kernels.cpp)
  target_link_libraries(ani_cpu_${name} PRIVATE ani_simd_${name})
  target_compile_definitions(ani_cpu_${name} PRIVATE ANI_MAKE_KERNELS=make_${name}_kernels)
  target_sources(ani_cpu PRIVATE $<TARGET_OBJECTS:ani_cpu_${name}>)
  set_property(TARGET ani_cpu APPEND PROPERTY INSTRUCTION_SETS ${name})
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(ani_cpu PRIVATE amx.cpp)
  ani_add_kernels(avx512 "HWY_BASELINE_TARGETS=(HWY_AVX3|HWY_SCALAR)")
  ani_add_kernels(avx2 "HWY_BASELINE_TARGETS=(HWY_AVX2|HWY_SCALAR)")
  ani_add_kernels(baseline "HWY_BASELINE_TARGETS=HWY_SCALAR")
else()
  # A vector of unknown length cannot be a member of a struct, so Arm uses NEON.
  ani_add_kernels(baseline "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
endif()
