if(NOT TARGET host_kokkos)  # only inside the LAMMPS build that suite.sh makes
  return()
endif()

ani_add_test(test_portable SOURCES test_portable.cpp LIBRARIES ani_engine_suite ani_portable)
