# pair_style ani/torch, a plugin of its own, so that pair_style ani never loads libtorch.

include(${ANI_ROOT}/cmake/libtorch.cmake)
if(NOT TARGET libtorch)
  return()
endif()
add_subdirectory(${ANI_ROOT}/src/ani/torch engine)

# Not beside the main plugin, since LAMMPS loads every plugin in a folder.
set(folder ${PROJECT_BINARY_DIR}/torch)

add_library(ani_torch_lammps MODULE hop_exchange.cpp pair_ani_torch.cpp register_style.cpp torch_model.cpp)
target_link_libraries(ani_torch_lammps PRIVATE ani_front_end ani_edge_engine ani_script_model ZLIB::ZLIB)
target_compile_options(ani_torch_lammps PRIVATE -O1)
target_link_options(ani_torch_lammps PRIVATE LINKER:-Bsymbolic)  # as for ani_lammps
ani_add_plugin(anitorchplugin ani_torch_lammps DIRECTORY ${folder})

# A conda libtorch needs conda's libstdc++, and LAMMPS would load the system's first.
set(environment "")
if(EXISTS ${ANI_TORCH_LIBRARIES}/libstdc++.so.6)
  set(environment "LD_PRELOAD=${ANI_TORCH_LIBRARIES}/libstdc++.so.6\${LD_PRELOAD:+:$LD_PRELOAD}")
endif()
set(launcher ${folder})
if(PROJECT_BINARY_DIR STREQUAL ${ANI_ROOT}/build)
  set(launcher ${ANI_ROOT}/build-torch)
endif()
ani_add_launcher(lmp_torch DIRECTORY ${launcher} PLUGIN_PATH ${PROJECT_BINARY_DIR} ${folder}
                 ENVIRONMENT ${environment} DEPENDS aniplugin anitorchplugin)
