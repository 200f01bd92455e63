# The portable engine and pair_style ani/kk. The caller has defined host_kokkos: the host LAMMPS's Kokkos.

add_library(ani_portable OBJECT portable_engine.cpp)
target_include_directories(ani_portable PUBLIC .)
target_link_libraries(ani_portable PUBLIC ani_gpu host_kokkos)

add_library(ani_kokkos OBJECT pair_ani_kokkos.cpp)
target_link_libraries(ani_kokkos PUBLIC ani_portable ani_styles)
target_compile_definitions(ani_kokkos PRIVATE ANI_HAVE_CUDA=$<BOOL:${ANI_HAVE_CUDA}>)

target_compile_definitions(ani_styles PUBLIC ANI_KOKKOS_STYLES)
target_include_directories(ani_styles PUBLIC .)

set_target_properties(ani_portable ani_kokkos PROPERTIES ANI_USES_KOKKOS ON)
if(PKG_KOKKOS)  # in-tree, they get LAMMPS's launcher, not ours: Kokkos cannot divert a ccache command to nvcc
  set_property(TARGET ani_portable ani_kokkos PROPERTY CXX_COMPILER_LAUNCHER $CACHE{CMAKE_CXX_COMPILER_LAUNCHER})
endif()
