# Plugins, and launchers for a LAMMPS that loads them.

# ani_add_plugin(STUB LIBRARY [DIRECTORY folder] [NAME file_name])
# LIBRARY is a MODULE library that defines lammpsplugin_init. STUB becomes NAME.so beside it, which checks
# the host and then opens LIBRARY. LAMMPS loads files named *plugin.so by itself, so only NAME may end so.
function(ani_add_plugin stub library)
  cmake_parse_arguments(arg "" "DIRECTORY;NAME" "" ${ARGN})
  if(NOT arg_DIRECTORY)
    set(arg_DIRECTORY ${PROJECT_BINARY_DIR})
  endif()
  if(NOT arg_NAME)
    set(arg_NAME ${stub})
  endif()
  add_library(${stub} MODULE ${ANI_ROOT}/src/plugin/stub.cpp)
  target_compile_definitions(${stub} PRIVATE ANI_LIBRARY="$<TARGET_FILE_NAME:${library}>")
  target_link_libraries(${stub} PRIVATE lammps_host ${CMAKE_DL_LIBS})
  add_dependencies(${stub} ${library})
  set_target_properties(${stub} PROPERTIES PREFIX "" OUTPUT_NAME ${arg_NAME})
  set_target_properties(${stub} ${library} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${arg_DIRECTORY})
  # Another plugin, or the host, may hold functions of the same names.
  target_link_options(${library} PRIVATE LINKER:-Bsymbolic-functions)

  file(MAKE_DIRECTORY ${arg_DIRECTORY})
  file(CREATE_LINK ${ANI_ROOT}/potentials ${arg_DIRECTORY}/ani-potentials SYMBOLIC)
endfunction()

# ani_add_launcher(TARGET DIRECTORY folder PLUGIN_PATH folder... [ENVIRONMENT NAME=value...] [DEPENDS target...])
# Writes folder/lmp. Building TARGET builds LAMMPS and DEPENDS. Its property ANI_ENVIRONMENT is quoted for a shell.
function(ani_add_launcher target)
  cmake_parse_arguments(arg "" "DIRECTORY" "PLUGIN_PATH;ENVIRONMENT;DEPENDS" ${ARGN})
  list(JOIN arg_PLUGIN_PATH ":" plugin_path)
  list(TRANSFORM arg_ENVIRONMENT REPLACE "(.+)" "\"\\1\" ")
  list(JOIN arg_ENVIRONMENT "" environment)
  configure_file(${ANI_ROOT}/cmake/lmp.in ${arg_DIRECTORY}/lmp @ONLY)
  add_custom_target(${target})
  set_property(TARGET ${target} PROPERTY ANI_ENVIRONMENT "${environment}")
  add_dependencies(${target} lammps_build ${arg_DEPENDS})
endfunction()
