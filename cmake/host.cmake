# lammps_host: what it takes to compile against the LAMMPS in ANI_HOST_SOURCE.
# It links nothing, since a plugin takes LAMMPS's and MPI's symbols from the process that loads it.

add_library(lammps_host INTERFACE IMPORTED GLOBAL)

function(ani_describe_host sizes with_mpi standard)
  if(standard)  # it decides which formatting library LAMMPS's headers use
    target_compile_features(lammps_host INTERFACE cxx_std_${standard})
  endif()
  string(TOUPPER ${sizes} sizes)
  target_include_directories(lammps_host INTERFACE ${ANI_HOST_SOURCE}/src)
  target_compile_definitions(lammps_host INTERFACE LAMMPS_${sizes})
  if(with_mpi)
    target_include_directories(lammps_host INTERFACE ${MPI_CXX_INCLUDE_DIRS})
    target_compile_definitions(lammps_host INTERFACE ${MPI_CXX_COMPILE_DEFINITIONS})
  else()
    target_include_directories(lammps_host INTERFACE ${ANI_HOST_SOURCE}/src/STUBS)
  endif()
endfunction()
