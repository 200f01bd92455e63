# TorchANI's values for all published models. The suites emulated and kokkos do the same for their engines.

if(NOT TARGET lmp)
  return()
endif()
add_dependencies(suite_conformance lmp)
file(RELATIVE_PATH lmp ${ANI_ROOT} ${PROJECT_BINARY_DIR}/lmp)
set(checks --checks core,centroid,ensemble)

ani_add_conformance(conformance.py 1 ${lmp} ${checks} --precision single)
ani_add_conformance(conformance.py 1 ${lmp} ${checks} --precision double)
ani_add_conformance(conformance.py 1 ${lmp} --checks core,centroid --precision double --options "engine reference")

set(three_cases ${checks} --match *-water)
ani_add_conformance(conformance.py 3 ${lmp} ${three_cases} --precision single --newton on)
ani_add_conformance(conformance.py 1 ${lmp} ${three_cases} --precision single --newton off)
ani_add_conformance(conformance.py 3 ${lmp} ${three_cases} --precision double --newton off)

foreach(precision single double)
  ani_add_conformance(conformance.py 3 ${lmp} ${checks} --precision ${precision} --newton on BY_HAND)
  foreach(ranks 1 3)
    ani_add_conformance(conformance.py ${ranks} ${lmp} ${checks} --precision ${precision} --newton off BY_HAND)
  endforeach()
endforeach()
