# Where the sources are, and how a build is told what to do.

get_filename_component(ANI_ROOT ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)

# A cache variable that the environment can set too, so that it passes through examples/run.
function(ani_setting name default type help)
  if(DEFINED ENV{${name}})
    set(${name} "$ENV{${name}}" CACHE ${type} "${help}" FORCE)
  else()
    set(${name} "${default}" CACHE ${type} "${help}")
  endif()
endfunction()
