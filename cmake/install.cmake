# cmake --install and CPack. Every path in the tree is relative, so it can be moved.
# The component "plugin" is for a LAMMPS of the user's own; "bundle" is the same with our LAMMPS.
# "torch" adds ani/torch to either. It depends on where libtorch is, so it is installed only by name, and not archived.

set(components plugin)
if(NOT ML_ANI_LAMMPS_BUILD)
  list(APPEND components bundle)
endif()

file(CREATE_LINK ../../share/ml-ani/potentials ${PROJECT_BINARY_DIR}/CMakeFiles/ani-potentials SYMBOLIC)
foreach(component ${components})
  install(TARGETS aniplugin ani_lammps LIBRARY DESTINATION lib/ml-ani COMPONENT ${component})
  install(FILES ${PROJECT_BINARY_DIR}/CMakeFiles/ani-potentials DESTINATION lib/ml-ani COMPONENT ${component})
  install(DIRECTORY potentials examples docs DESTINATION share/ml-ani COMPONENT ${component} USE_SOURCE_PERMISSIONS
          PATTERN __pycache__ EXCLUDE PATTERN runs EXCLUDE PATTERN *.egg-info EXCLUDE
          PATTERN benchmark EXCLUDE)  # it builds, so it needs the checkout
  install(DIRECTORY src/python/ml_ani DESTINATION share/ml-ani/src/python COMPONENT ${component} PATTERN __pycache__ EXCLUDE)
  install(FILES README.md LICENSE CITATION.cff pyproject.toml DESTINATION share/ml-ani COMPONENT ${component})
endforeach()

if(bundle IN_LIST components)
  install(PROGRAMS ${ANI_LMP} DESTINATION libexec/ml-ani RENAME lmp COMPONENT bundle)
  install(DIRECTORY ${ANI_HOST_BUILD}/ DESTINATION libexec/ml-ani COMPONENT bundle FILES_MATCHING
          PATTERN liblammps*.so* REGEX "/(CMakeFiles|bin|etc|includes|lib|styles)$" EXCLUDE)
  install(FILES ${ANI_HOST_SOURCE}/LICENSE DESTINATION libexec/ml-ani COMPONENT bundle)
  install(PROGRAMS cmake/lmp-ani DESTINATION bin COMPONENT bundle)
endif()

if(TARGET anitorchplugin)
  set(torch COMPONENT torch EXCLUDE_FROM_ALL)
  install(TARGETS anitorchplugin ani_torch_lammps LIBRARY DESTINATION lib/ml-ani/torch ${torch})
  file(CREATE_LINK ../ani-potentials ${PROJECT_BINARY_DIR}/CMakeFiles/torch-potentials SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/CMakeFiles/torch-potentials DESTINATION lib/ml-ani/torch RENAME ani-potentials ${torch})
  if(bundle IN_LIST components)
    get_target_property(environment lmp_torch ANI_ENVIRONMENT)
    configure_file(cmake/lmp-ani-torch.in CMakeFiles/lmp-ani-torch @ONLY)
    install(PROGRAMS ${PROJECT_BINARY_DIR}/CMakeFiles/lmp-ani-torch DESTINATION bin ${torch})
  endif()
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME ml-ani-${PROJECT_VERSION})
set(CPACK_ARCHIVE_FILE_NAME ml-ani-${PROJECT_VERSION}-lammps-${ANI_HOST_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
set(CPACK_COMPONENTS_ALL ${components})
include(CPack)
