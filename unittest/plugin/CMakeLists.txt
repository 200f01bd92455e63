if(NOT TARGET lammps_host)
  return()
endif()

# Stubs built for another LAMMPS than the one that will load them. Their library only reports being opened.
add_library(reporting_library MODULE reporting_library.cpp)
foreach(kind matching other_version other_sizes other_mpi other_kokkos)
  ani_add_plugin(${kind} reporting_library DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(${kind} PRIVATE -O0)
endforeach()
file(CONFIGURE OUTPUT old/version.h CONTENT "#define LAMMPS_VERSION \"1 Jan 2020\"\n")
target_include_directories(other_version PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/old)
target_compile_options(other_sizes PRIVATE -ULAMMPS_SMALLBIG -DLAMMPS_BIGBIG)
target_include_directories(other_mpi PRIVATE ${ANI_HOST_SOURCE}/src/STUBS)
target_compile_definitions(other_kokkos PRIVATE ANI_KOKKOS_API="hip" ANI_KOKKOS_PRECISION="mixed" ANI_KOKKOS_LAYOUT="none")

ani_add_test(test_stub SOURCES test_stub.cpp LIBRARIES ani_test_structures)
target_compile_definitions(test_stub PRIVATE ANI_LMP="${ANI_LMP}")
add_dependencies(test_stub lammps_build matching other_version other_sizes other_mpi other_kokkos)
