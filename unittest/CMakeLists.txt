# Each folder with a CMakeLists.txt is a suite. Its tests carry its name as their label, and the target
# suite_NAME builds what they need. suites.cmake has the functions that add tests.

include(suites.cmake)

set(quick_suites engine io lammps plugin python)
add_custom_target(suite_quick)

# CTest hands its own environment on to the tests.
file(STRINGS environment settings REGEX "^[A-Z]")
list(TRANSFORM settings REPLACE "([^=]+)=(.*)" "set(ENV{\\1} \\2)\n")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/environment.cmake ${settings}
     "set(ENV{PATH} \"${CMAKE_CURRENT_SOURCE_DIR}/support/bin:\$ENV{PATH}\")\n")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/environment.cmake)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS environment)

if(NOT ANI_SUITES)
  file(GLOB ANI_SUITES CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
  list(TRANSFORM ANI_SUITES REPLACE /CMakeLists.txt$ "")
  list(PREPEND ANI_SUITES lammps)  # other suites repeat its tests
  list(REMOVE_DUPLICATES ANI_SUITES)
endif()
foreach(suite ${ANI_SUITES})
  add_custom_target(suite_${suite})
  # Under the sanitizers these suites' own sources are compiled as usual, so ccache has them already.
  set(CMAKE_CXX_FLAGS_SANITIZE $CACHE{CMAKE_CXX_FLAGS_SANITIZE})
  if(suite MATCHES "^(engine|io|support)$")
    set(CMAKE_CXX_FLAGS_SANITIZE ${CMAKE_CXX_FLAGS_RELEASE})
  endif()
  add_subdirectory(${suite})
endforeach()
