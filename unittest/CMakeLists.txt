# Each folder with a CMakeLists.txt is a suite.

include(GoogleTest)

# ani_add_test(NAME SOURCES file... [LIBRARIES target...])
function(ani_add_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  target_include_directories(${name} PRIVATE ${ANI_ROOT}/unittest)
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)  # tests take longer to compile than to run
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

if(NOT ANI_SUITES)
  file(GLOB ANI_SUITES CONFIGURE_DEPENDS */CMakeLists.txt)
  list(TRANSFORM ANI_SUITES REPLACE /CMakeLists.txt$ "")
endif()
foreach(suite ${ANI_SUITES})
  add_subdirectory(${suite})
endforeach()
