# LAMMPS's test_pair_style alone, against the library that is already built. The script `run` asks for it.

set(sources yaml_writer.cpp error_stats.cpp test_config_reader.cpp test_main.cpp test_pair_style.cpp)
list(TRANSFORM sources PREPEND ${ANI_HOST_SOURCE}/unittest/force-styles/)
foreach(source ${sources})
  if(NOT HOST_BUILD_SHARED_LIBS OR NOT EXISTS ${source})  # as in the releases of 2026, which have moved some
    return()
  endif()
endforeach()

add_executable(test_pair_style EXCLUDE_FROM_ALL ${sources})
set_target_properties(test_pair_style PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_definitions(test_pair_style PRIVATE TEST_INPUT_FOLDER=.)
target_compile_options(test_pair_style PRIVATE -O0 -w)
target_link_directories(test_pair_style PRIVATE ${ANI_HOST_BUILD})
string(JOIN _ library -llammps ${HOST_LAMMPS_MACHINE})
target_link_libraries(test_pair_style PRIVATE
  lammps_host ${library} GTest::gmock -lyaml $<TARGET_NAME_IF_EXISTS:MPI::MPI_CXX>)
add_dependencies(test_pair_style lmp)
