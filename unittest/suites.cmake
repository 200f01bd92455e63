# How a suite's CMakeLists.txt adds tests. The functions that add them also take:
#   DEPENDS target...           what must be built first
#   ENVIRONMENT NAME=value...
#   PROPERTIES name value...    CTest's

include(GoogleTest)

# Of all tests that run examples/run or otherwise build in the build folder, only one may run at a time.
set(uses_build_folder RESOURCE_LOCK build_folder)

# Sets `labels`, and has their targets build arg_DEPENDS.
macro(ani_join_suite may_be_quick)
  set(labels ${suite})
  if(${may_be_quick} AND suite IN_LIST quick_suites)
    list(APPEND labels quick)
  endif()
  foreach(label ${labels})
    foreach(dependency ${arg_DEPENDS})
      add_dependencies(suite_${label} ${dependency})
    endforeach()
  endforeach()
endmacro()

# ani_add_test(NAME SOURCES file... [LIBRARIES target...] [FILTER pattern]): a GoogleTest program, and its tests.
function(ani_add_test name)
  cmake_parse_arguments(arg "" "FILTER" "SOURCES;LIBRARIES;DEPENDS;ENVIRONMENT;PROPERTIES" ${ARGN})
  ani_add_test_program(${name} SOURCES ${arg_SOURCES} LIBRARIES ${arg_LIBRARIES})
  ani_run_tests_of(${name} FILTER ${arg_FILTER} DEPENDS ${arg_DEPENDS} ENVIRONMENT ${arg_ENVIRONMENT}
                   PROPERTIES ${arg_PROPERTIES})
endfunction()

# ani_add_test_program(NAME SOURCES file... [LIBRARIES target...]): only the program.
function(ani_add_test_program name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  target_include_directories(${name} PRIVATE ${ANI_ROOT}/unittest)
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)  # tests take longer to compile than to run
endfunction()

# ani_run_tests_of(PROGRAM [FILTER pattern] [AS prefix]): PROGRAM is a target, or a file from another build.
# The pattern is a --gtest_filter. Tests that run more than once need a prefix each time, and are never quick.
function(ani_run_tests_of program)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FILTER;AS" "DEPENDS;ENVIRONMENT;PROPERTIES")
  if(NOT arg_FILTER)
    set(arg_FILTER *)
  endif()
  string(SHA1 id "${program};${arg_FILTER};${arg_AS}")
  if(TARGET ${program})
    list(APPEND arg_DEPENDS ${program})
  else()
    add_executable(program_${id} IMPORTED)
    set_property(TARGET program_${id} PROPERTY IMPORTED_LOCATION ${program})
    set(program program_${id})
  endif()
  if(arg_AS)
    set(prefix TEST_PREFIX "${arg_AS}: ")
    ani_join_suite(FALSE)
  else()
    ani_join_suite(TRUE)
  endif()
  gtest_discover_tests(${program} ${prefix} TEST_FILTER ${arg_FILTER} TEST_LIST tests_${id} NO_PRETTY_VALUES
                       DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120)

  # That function cannot pass on a property that is a list. A pattern that finds no test is a failure.
  list(JOIN arg_PROPERTIES " " properties)
  file(CONFIGURE OUTPUT ${id}.cmake @ONLY CONTENT [[
if(NOT tests_@id@)
  set(tests_@id@ "@suite@: no test in @program@ matches '@arg_FILTER@'")
  add_test("${tests_@id@}" false)
endif()
set_tests_properties(${tests_@id@} PROPERTIES LABELS "@labels@" ENVIRONMENT [=[@arg_ENVIRONMENT@]=] TIMEOUT 900 @properties@)
]])
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/${id}.cmake)
endfunction()

# ani_add_check(NAME COMMAND word... [BY_HAND]): passes if the command does, run in the checkout's root.
# BY_HAND leaves it to unittest/matrix/run.
function(ani_add_check name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "BY_HAND" "" "COMMAND;DEPENDS;ENVIRONMENT;PROPERTIES")
  ani_join_suite(TRUE)
  set(only_in "")
  if(arg_BY_HAND)
    set(only_in CONFIGURATIONS Matrix)
  endif()
  add_test(NAME "${suite}: ${name}" ${only_in} COMMAND ${arg_COMMAND} WORKING_DIRECTORY ${ANI_ROOT})
  # These are the long tests, and with a cost they start first.
  set_tests_properties("${suite}: ${name}" PROPERTIES LABELS "${labels}" ENVIRONMENT "${arg_ENVIRONMENT}" COST 10
                       TIMEOUT 1800 SKIP_RETURN_CODE 77 ${arg_PROPERTIES})
endfunction()

# ani_skip(NAME REASON)
function(ani_skip name reason)
  ani_add_check("${name}" COMMAND sh -c "echo \"SKIPPED: $0\" && exit 77" "${reason}")
endfunction()

# ani_add_pytest([FILES path...] [AS prefix] [PYTHON program] [WITHOUT_LAMMPS]): one test for each file or folder,
# by default for each test_*.py here. Unless ENVIRONMENT says otherwise, ANI_TEST_LMP is this build's launcher.
function(ani_add_pytest)
  cmake_parse_arguments(PARSE_ARGV 0 arg "WITHOUT_LAMMPS" "AS;PYTHON" "FILES;DEPENDS;ENVIRONMENT;PROPERTIES")
  if(NOT arg_WITHOUT_LAMMPS)
    if(NOT TARGET lmp)
      return()
    endif()
    list(APPEND arg_DEPENDS lmp)
    list(PREPEND arg_ENVIRONMENT "ANI_TEST_LMP='${PROJECT_BINARY_DIR}/lmp'")
  endif()
  if(NOT arg_FILES)
    file(GLOB arg_FILES CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
  endif()
  if(NOT arg_PYTHON)
    set(arg_PYTHON unittest/support/with-python python)
  endif()
  foreach(file ${arg_FILES})
    string(JOIN ": " name ${arg_AS} ${file})
    ani_add_check("${name}" COMMAND ${arg_PYTHON} -m pytest -q -rsfE -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${file}
                  DEPENDS ${arg_DEPENDS} ENVIRONMENT ${arg_ENVIRONMENT} PROPERTIES ${arg_PROPERTIES})
  endforeach()
endfunction()

# ani_add_lammps_tests(LAUNCHER STYLE KEYWORDS [FILTER pattern]): the tests of unittest/lammps whose results depend
# on the engine, with another LAMMPS or engine. LAUNCHER may have options, and starts from the checkout's root.
function(ani_add_lammps_tests launcher style keywords)
  ani_run_tests_of(test_lammps AS "${launcher}, ${style} ${keywords}" FILTER Engine* ${ARGN} ENVIRONMENT
                   "ANI_TEST_LMP='${ANI_ROOT}'/${launcher}" ANI_TEST_STYLE=${style} "ANI_TEST_OPTIONS=${keywords}")
endfunction()

# ani_add_conformance(CHECKER RANKS LAUNCHER OPTION... [BY_HAND]): runs one of the checkers that are kept, with the
# published models, outside the repository.
function(ani_add_conformance checker ranks launcher)
  cmake_parse_arguments(PARSE_ARGV 3 arg "BY_HAND" "" "")
  set(options ${arg_UNPARSED_ARGUMENTS})
  set(command "'${ANI_ROOT}'/${launcher}")
  if(ranks GREATER 1)
    set(command "mpirun -np ${ranks} ${command}")
  endif()
  string(JOIN " " name ${checker} "on ${ranks} of ${launcher}" ${options})
  if(arg_BY_HAND)
    set(by_hand BY_HAND)
  endif()
  if(EXISTS ${ANI_ROOT}/../shared/${checker})
    ani_add_check("${name}" ${by_hand} COMMAND python3 ../shared/${checker} --lmp ${command} ${options}
                  ENVIRONMENT OMP_NUM_THREADS=1)
  elseif(NOT arg_BY_HAND)
    ani_skip("${name}" "there is no ../shared/${checker}")
  endif()
endfunction()

# For a suite with a script `prepare`, which unittest/run calls. Sets `prepared` to what the script printed, or
# skips the suite.
macro(ani_need_preparation)
  set(outcome ${PROJECT_BINARY_DIR}/unittest/${suite})
  if(EXISTS ${outcome}.prepared)
    file(STRINGS ${outcome}.prepared prepared)
  else()
    set(reason "only unittest/run ${suite} prepares this suite")
    if(EXISTS ${outcome}.unavailable)
      file(STRINGS ${outcome}.unavailable reason)
    endif()
    ani_skip("the whole suite" "${reason}")
    return()
  endif()
endmacro()
