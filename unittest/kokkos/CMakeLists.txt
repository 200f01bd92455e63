# ani/kk and the portable engine, in the LAMMPS that `prepare` builds.

if(ANI_TRIMMED_LAMMPS)  # this is that build
  ani_add_test_program(test_portable SOURCES test_portable.cpp LIBRARIES ani_engine_suite ani_portable)
  return()
endif()
ani_need_preparation()

set(test_portable ${ANI_ROOT}/build-kokkos/ml-ani/unittest/kokkos/test_portable)
ani_run_tests_of(${test_portable} FILTER -*shared_teams*)
# Threads that share a team spin at its barriers, so these tests need the cores to themselves.
ani_run_tests_of(${test_portable} FILTER *shared_teams*-*TorchAni*:*Batch* PROPERTIES RUN_SERIAL ON)

set(lmp "build-kokkos/lmp -sf kk -k on t")
set(as_on_a_gpu "-pk kokkos neigh full newton off comm device")
ani_add_lammps_tests("${lmp} 2" ani/kk "engine tuned")
ani_add_lammps_tests("${lmp} 1 ${as_on_a_gpu}" ani/kk "engine portable")

# The other settings and names, on a periodic case with one rank and with two.
set(one_case FILTER EngineCase.*ani1x_diamond)
ani_add_lammps_tests("${lmp} 1 ${as_on_a_gpu}" ani/kk/device "engine tuned" ${one_case})
ani_add_lammps_tests("${lmp} 1 -pk kokkos neigh full newton off comm host" ani/kk/host "engine portable" ${one_case})
ani_add_lammps_tests("${lmp} 2 -pk kokkos neigh half comm device neigh/transpose on" ani/kk "engine portable" ${one_case})
ani_add_lammps_tests("${lmp} 1" ani/kk "engine reference" ${one_case})
ani_add_lammps_tests("${lmp} 1" ani "engine portable" ${one_case})  # only ani/kk has this engine
ani_add_lammps_tests(build-kokkos/lmp ani "engine tuned" ${one_case})

# As a plugin, whose styles replace the built-in ones.
ani_add_lammps_tests("build-kokkos-plugin/lmp -sf kk -k on t 1 ${as_on_a_gpu}" ani/kk "engine portable" ${one_case})
set(loading_says bash -o pipefail -c [[echo "plugin load '$0'" | build-kokkos/lmp -log none -k on | grep "$1"]])
ani_add_check("the plugin registers ani/kk" ENVIRONMENT LAMMPS_PLUGIN_PATH=
              COMMAND ${loading_says} build-kokkos-plugin/aniplugin.so "Overriding.*ani/kk/device")
if(NOT ANI_HOST_VERSION STREQUAL 4Jul2026)
  ani_add_check("a plugin for another release is refused" ENVIRONMENT LAMMPS_PLUGIN_PATH= DEPENDS aniplugin
                COMMAND ${loading_says} $<TARGET_FILE:aniplugin> "this LAMMPS has 4 Jul 2026")
endif()

# conform(ENGINE PRECISION THREADS RANKS NEWTON OPTION...)
function(conform engine precision threads ranks newton)
  set(launcher "${lmp} ${threads}")
  if(NOT newton)
    string(APPEND launcher " ${as_on_a_gpu}")
  endif()
  ani_add_conformance(conformance.py ${ranks} ${launcher} --style ani/kk --options "engine ${engine}" --precision ${precision}
                      --newton ${newton} --checks core,centroid,ensemble ${ARGN})
endfunction()
foreach(engine tuned portable)
  conform(${engine} single 2 1 on --match *-water)
  conform(${engine} double 1 2 off --match *-water)
  foreach(precision single double)
    conform(${engine} ${precision} 1 1 on)
    foreach(threads_ranks_newton "1;1;off" "1;2;on" "1;2;off" "2;1;on" "2;1;off" "2;2;on" "2;2;off")
      conform(${engine} ${precision} ${threads_ranks_newton} BY_HAND)
    endforeach()
  endforeach()
endforeach()

# The builds that cannot be run here must at least compile.
ani_add_check("ani/kk compiles in single precision" COMMAND unittest/kokkos/compile-for kokkos/pair_ani_kokkos.cpp SINGLE_SINGLE)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${ANI_ROOT} ${ANI_ROOT}/kokkos/*.cpp)
foreach(source ${sources})
  if(ANI_HAVE_CUDA)
    ani_add_check("${source} compiles for CUDA, in mixed precision" PROPERTIES COST 100
                  COMMAND unittest/kokkos/compile-for ${source} SINGLE_DOUBLE ${CMAKE_CUDA_COMPILER})
  else()
    ani_skip("${source} for CUDA" "nvcc was not found, or ML_ANI_CUDA is off")
  endif()
endforeach()
