add_subdirectory(ML-ANI)

if(COMMAND ani_add_plugin)
  add_subdirectory(plugin)
  add_subdirectory(torch)
endif()
