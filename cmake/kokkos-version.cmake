# CUDA 13 changed functions that Kokkos before 4.7 calls. Say so now, not an hour into the build.

set(bundled_kokkos ${ANI_HOST_SOURCE}/lib/kokkos/CMakeLists.txt)
if(PKG_KOKKOS AND Kokkos_ENABLE_CUDA AND NOT EXTERNAL_KOKKOS AND NOT DOWNLOAD_KOKKOS AND EXISTS ${bundled_kokkos})
  find_package(CUDAToolkit REQUIRED)
  file(STRINGS ${bundled_kokkos} version REGEX "^set\\(Kokkos_VERSION_M(AJ|IN)OR [0-9]+\\)" LIMIT_COUNT 2)
  string(REGEX MATCHALL "[0-9]+" version "${version}")
  list(JOIN version . version)
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13 AND version AND version VERSION_LESS 4.7)
    message(FATAL_ERROR "This LAMMPS bundles Kokkos ${version}, which is too old for CUDA ${CUDAToolkit_VERSION}. "
                        "Use LAMMPS 4Jul2026 or later, or CUDA 12.")
  endif()
endif()
